"""F1 on each corpus's test part, through `import_records` and `annotate_batch`, beside Annif's.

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


def topiccorank(keyco: Keyco) -> None:
    header("Linguistics", "F1 at 10", "published", "of the paper's example's 9", "published")
    corpus, output = keyco.corpus, keyco.folder / "method.jsonl"
    for method, (f1, found) in PUBLISHED.items():
        keyco.annotate(corpus.test, output, "--method", method)
        hits = sum(right for record, _, right in verdicts(corpus, output) if record == EXAMPLE)
        row(f"`{method}`", f"{corpus.f1(output):.1f}", f1, str(hits), found)


def thesaurus(plain: Keyco) -> None:
    helped, files = new_keyco(plain.corpus, plain.folder / "pactols"), DATA / "formats/pactols"
    helped.installation.run("import_vocabulary", "d", *sorted(files.iterdir()), "--language", "fr")
    header("archaeology", "F1 at 10")
    row("without a thesaurus", f"{plain.corpus.f1(plain.suggestions):.1f}")
    row("with three parts of PACTOLS", f"{helped.corpus.f1(helped.suggestions):.1f}")


def report(by_name: Mapping[str, Trial]) -> None:
    compare(by_name)
    if "linguistics" in by_name:
        topiccorank(by_name["linguistics"].keyco)
    if "archaeology" in by_name:
        thesaurus(by_name["archaeology"].keyco)


if __name__ == "__main__":
    with trials(trial_options(__doc__).parse_args()) as chosen:
        report(chosen)
