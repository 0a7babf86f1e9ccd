"""F1 on each corpus's test part, through `import_records` and `annotate_batch`, beside Annif's.

It fails if an F1 is below its floor.

Usage: python -m benchmarks.accuracy [--corpora NAME…] [--folder DIR]
"""

import runpy
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

from benchmarks.corpora import DATA, SCORE_TOOL, Corpus, read_lines
from benchmarks.markdown import header, row
from benchmarks.trials import Keyco, Trial, new_keyco, trial_options, trials

TOP = 10
EXAMPLE = "linguistique_524-06-10750_tei"
"""The record that the TopicCoRank paper discusses."""
PUBLISHED = {
    "topiccorank": ("25.9", "7"),
    "topiccorank-assign": ("27.2", "–"),
    "topiccorank-extract": ("16.7", "–"),
    "learned": ("–", "–"),
}
FLOORS = {
    ("linguistics", "learned"): 48.5,
    ("linguistics", "topiccorank"): 25,
    ("linguistics", "topiccorank-assign"): 26,
    ("linguistics", "topiccorank-extract"): 15.5,
    ("archaeology", "learned"): 48.5,
    ("inspec-contr", "learned"): 36,
    ("inspec-uncontr", "learned"): 44,
    ("tib-de", "learned"): 37,
    ("tib-en", "learned"): 34.5,
    ("medline", "learned"): 61,
}
"""The least F1 of a method on a corpus: what it measures, less the noise of a refitted ranker."""


@cache
def match_key() -> Callable[[str, str], str]:
    function: Callable[[str, str], str] = runpy.run_path(str(SCORE_TOOL))["match_key"]
    return function


def verdicts(corpus: Corpus, suggestions: Path) -> Iterator[tuple[str, float, bool]]:
    """Yield each top suggestion's record and score, and whether the score tool counts it right."""
    for record, line in zip(read_lines(corpus.test), read_lines(suggestions), strict=True):
        unseen = {match_key()(label, record["language"]) for label in record["keyphrases"]}
        for each in line["suggestions"][:TOP]:
            key = match_key()(each["label"], record["language"])
            yield record["id"], each["score"], key in unseen
            unseen.discard(key)


def compare(by_name: Mapping[str, Trial]) -> None:
    # NumPy comes with it, and would count toward the memory of commands timed before.
    from keyco.evaluation.curves import calibration, calibration_error

    header("corpus", "test records", "measure", "Annif", "keyco", "calibration error, top 10")
    for name, trial in by_name.items():
        corpus, ours = trial.keyco.corpus, trial.keyco.suggestions
        bins = calibration((score, right) for _, score, right in verdicts(corpus, ours))
        row(
            name,
            f"{sum(1 for _ in read_lines(ours)):,}",
            f"F1 at {corpus.k}",
            *(f"{corpus.f1(each):.1f}" for each in (trial.annif.suggestions, ours)),
            f"{calibration_error(bins):.3f}",
        )


def topiccorank(keyco: Keyco) -> dict[tuple[str, str], float]:
    """Print each method's row, and return its F1 by corpus and method."""
    header("Linguistics", "F1 at 10", "published", "of the paper's example's 9", "published")
    corpus, output = keyco.corpus, keyco.folder / "method.jsonl"
    scores = {}
    for method, (f1, found) in PUBLISHED.items():
        keyco.annotate(corpus.test, output, "--method", method)
        hits = sum(right for record, _, right in verdicts(corpus, output) if record == EXAMPLE)
        scores[corpus.name, method] = score = corpus.f1(output)
        row(f"`{method}`", f"{score:.1f}", f1, str(hits), found)
    return scores


def thesaurus(plain: Keyco) -> None:
    helped, files = new_keyco(plain.corpus, plain.folder / "pactols"), DATA / "formats/pactols"
    helped.installation.run("import_vocabulary", "d", *sorted(files.iterdir()), "--language", "fr")
    header("archaeology", "F1 at 10")
    row("without a thesaurus", f"{plain.corpus.f1(plain.suggestions):.1f}")
    row("with three parts of PACTOLS", f"{helped.corpus.f1(helped.suggestions):.1f}")


def check_floors(scores: Mapping[tuple[str, str], float]) -> None:
    if failures := [
        f"{method} on {corpus}: F1 {score:.1f} is below its floor of {FLOORS[corpus, method]}"
        for (corpus, method), score in scores.items()
        if score < FLOORS[corpus, method]
    ]:
        raise SystemExit("\n".join(failures))


def report(by_name: Mapping[str, Trial]) -> dict[tuple[str, str], float]:
    """Print the tables, and return each F1 that has a floor, by corpus and method."""
    compare(by_name)
    scores = {
        (name, "learned"): trial.keyco.corpus.f1(trial.keyco.suggestions)
        for name, trial in by_name.items()
    }
    if "linguistics" in by_name:
        scores |= topiccorank(by_name["linguistics"].keyco)
    if "archaeology" in by_name:
        thesaurus(by_name["archaeology"].keyco)
    return scores


if __name__ == "__main__":
    with trials(trial_options(__doc__).parse_args()) as chosen:
        check_floors(report(chosen))
