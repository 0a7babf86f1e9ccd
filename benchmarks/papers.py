"""The tables of the TopicCoRank paper and of Popova's, beside keyco's figures.

Usage: python -m benchmarks.papers
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter

from benchmarks.corpora import CORPORA
from benchmarks.installation import Installation
from benchmarks.markdown import header, row
from keyco.evaluation.results import Evaluation

LINGUISTICS, INSPEC = CORPORA["linguistics"], CORPORA["inspec-uncontr"]

BOUGOUIN = {
    "topicrank": "11.9",
    "kea++": "12.1",
    "topiccorank-extract": "16.7",
    "topiccorank-assign": "27.2",
    "topiccorank": "25.9",
    "textrank": "–",
}
# Exact / include: for all candidates, then for those of two words or more.
POPOVA = {
    "tfidf": (".25 / .32", ".28 / .37"),
    "frequency": (".23 / .30", ".28 / .37"),
    "transition-point": (".23 / .30", ".28 / .37"),
    "mutual-information": (".28 / .36", ".28 / .36"),
    "random": (".17 / .22", ".28 / .37"),
}


def linguistics(keyco: Installation) -> None:
    keyco.run("import_records", "linguistics", LINGUISTICS.train)
    found = evaluate(keyco, "linguistics", LINGUISTICS.test, BOUGOUIN, "--sweeps")
    p_values = {frozenset((each.better, each.worse)): each.p_value for each in found.comparisons}
    header("Linguistics", "published F1 at 10", "keyco", "p against `topicrank`")
    for method, published in BOUGOUIN.items():
        p = p_values.get(frozenset((method, "topicrank")))
        f1 = found.methods[method].overall.f1
        row(f"`{method}`", published, f"{100 * f1:.1f}", "" if p is None else f"{p:.1g}")
    assert found.sweeps
    header("λ", *(f"{point.value:g}" for point in found.sweeps.topics))
    for name, points in (
        ("for topics, `-extract`", found.sweeps.topics),
        ("for keyphrases, `-assign`", found.sweeps.keyphrases),
    ):
        row(name, *(f"{100 * point.own_f1:.1f}" for point in points))


def inspec(keyco: Installation) -> None:
    keyco.run("import_records", "inspec", INSPEC.train)
    evaluations = [
        evaluate(keyco, "inspec", INSPEC.test, POPOVA, "--min-words", min_words)
        for min_words in "12"
    ]
    header("Inspec", "all candidates: published", "keyco", "two words or more: published", "keyco")
    for method, figures in POPOVA.items():
        cells = []
        for published, evaluation in zip(figures, evaluations, strict=True):
            scores = evaluation.methods[method].overall
            measured = f"{scores.r_precision:.3f} / {scores.r_precision_include:.3f}"
            cells += [published, measured.replace("0.", ".")]
        row(f"`{method}`", *cells)


def evaluate(
    keyco: Installation, domain: str, test: Path, methods: Iterable[str], *options: str
) -> Evaluation:
    chosen = (f"--method={method}" for method in methods)
    done = keyco.run("evaluate", domain, test, *chosen, *options, "--json")
    return TypeAdapter(Evaluation).validate_json(done.stdout)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "home")) as keyco:
        linguistics(keyco)
        inspec(keyco)


if __name__ == "__main__":
    main()
