"""Accuracy and cost on TIB-SID, as one domain in two languages, and on MEDLINE.

It fails if a figure is below its floor, or if the scores are badly calibrated in a language.

Usage: python -m benchmarks.large_corpora [--corpora tib medline] [--part dev]
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import MEDLINE, TIB, add_corpora_option, read_lines, score, write_lines
from benchmarks.markdown import header, row
from benchmarks.trials import Cost, cost_of, trained_copy

MEDLINE_FLOOR = 61.5
MAX_CALIBRATION_ERROR = 0.03


class Variant(NamedTuple):
    """What the records to annotate keep of their metadata. The indexed ones have all of it."""

    name: str
    keeps: Callable[[str], bool]
    floors: tuple[float, float]
    """Of F1 and nDCG."""


VARIANTS = (
    Variant("without class codes", lambda name: name != "classes", (36.9, 60.3)),
    Variant("with class codes", lambda name: True, (38.2, 62.5)),
    Variant("title and abstract alone", lambda name: False, (35.3, 58.5)),
)


def calibration_error_in(language: str, reference: Path, suggestions: Path) -> float:
    """Compare the top 10 scores with the share of those URIs that are right."""
    # NumPy comes with it, and would count toward the memory of commands timed before.
    from keyco.evaluation.curves import calibration, calibration_error

    outcomes = (
        (each["score"], each["uri"] in record["uris"])
        for record, line in zip(read_lines(reference), read_lines(suggestions), strict=True)
        if record["language"] == language
        for each in line["suggestions"]
    )
    return calibration_error(calibration(outcomes))


def tib(folder: Path, part: str) -> Iterator[str]:
    """Print the table, and yield what falls short."""
    reference, output = TIB.part(part), folder / "suggestions.jsonl"
    keyco, training = trained_copy(TIB, folder)
    print(f"tib: import and train, {_described(training)}", flush=True)
    header("F1 / nDCG at 5", "German", "English", "all", "calibration error, de, en", "cost")
    for name, keeps, floors in VARIANTS:
        records = (
            record | {"metadata": {k: v for k, v in record["metadata"].items() if keeps(k)}}
            for record in read_lines(reference)
        )
        given = write_lines(folder / "records.jsonl", records)
        cost = cost_of(keyco, "annotate_batch", "d", given, "--output", output)
        selections = ("--language", "de"), ("--language", "en"), ()
        scores = [score(reference, output, TIB.k, "--uris", *each) for each in selections]
        errors = [calibration_error_in(language, reference, output) for language in ("de", "en")]
        row(
            name,
            *(f"{each['f1']:.1f} / {each['ndcg']:.1f}" for each in scores),
            ", ".join(f"{error:.3f}" for error in errors),
            _described(cost),
        )
        if part == "test" and (scores[-1]["f1"] < floors[0] or scores[-1]["ndcg"] < floors[1]):
            yield f"tib, {name}: below its floors of {floors[0]} / {floors[1]}"
        if max(errors) > MAX_CALIBRATION_ERROR:
            yield f"tib, {name}: a calibration error is over {MAX_CALIBRATION_ERROR}"


def medline(folder: Path, part: str) -> Iterator[str]:
    """It has no development part."""
    if part != "test":
        return
    output = folder / "suggestions.jsonl"
    keyco, training = trained_copy(MEDLINE, folder)
    testing = cost_of(keyco, "annotate_batch", "d", MEDLINE.test, "--output", output)
    header("corpus", "F1 at 10", "import and train", "annotate")
    row("medline", f"{(f1 := MEDLINE.f1(output)):.1f}", _described(training), _described(testing))
    if f1 < MEDLINE_FLOOR:
        yield f"medline: below its floor of {MEDLINE_FLOOR}"


def _described(cost: Cost) -> str:
    return f"{cost.cpu:.0f} CPU s, {cost.peak_mb:,.0f} MB"


def main() -> None:
    runs = {"medline": medline, "tib": tib}
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser, runs)
    parser.add_argument("--part", choices=["dev", "test"], default="test", help="choose on dev")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        failures = [f for name in options.corpora for f in runs[name](folder, options.part)]
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
