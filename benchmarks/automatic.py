"""Own-length lists beside Annif's best, and the automatic lane beside its forecast.

Annif is run where `benchmarks.accuracy` has left a trained project in FOLDER/annif/NAME.

It fails if a figure on a test part is below its floor.

Usage: python -m benchmarks.automatic [--corpora linguistics tib] [--folder FOLDER] [--part dev]
"""

import argparse
import re
import runpy
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.corpora import (
    CORPORA,
    KEPT,
    MEDLINE,
    SCORE_TOOL,
    TIB,
    Corpus,
    add_corpora_option,
    read_lines,
    score,
    write_lines,
)
from benchmarks.installation import Installation
from benchmarks.markdown import header, row
from benchmarks.trials import Annif, trained_copy

MEASURED = {name: each for name, each in CORPORA.items() if name != "archaeology"}
MEASURED |= {MEDLINE.name: MEDLINE, TIB.name: TIB}
OWN_LENGTH_FLOORS = {"tib-de": 50, "inspec-contr": 39.5, "linguistics": 50}
LANE_FLOORS = {"tib-de": (20, 70)}
"""The share that goes through, and its F1."""
BAR = "0.6"
MIN_PASSING, MAX_SHORTFALL = 50, 3
LIMITS = (*range(1, 11), 12, 15, 20)
THRESHOLDS = [step / 40 for step in range(25)]


@dataclass(frozen=True)
class LaneResult:
    """What became of one corpus's new records."""

    records: list[Any]
    own_length: Path
    automatic: Path
    shown: list[str]
    """The dry run's row for the bar: the share, precision, F1 to count on, and mean F1."""


def measure(reference: Path, keyco: Installation, scratch: Path) -> LaneResult:
    records = list(read_lines(reference))
    for record in records:
        # Class codes are often given together with the keyphrases.
        record.get("metadata", {}).pop("classes", None)
    new, own_length = write_lines(scratch / "new.jsonl", records), scratch / "own-length.jsonl"
    keyco.run("annotate_batch", "d", new, "--limit", "auto", "--output", own_length)
    # Ids that the training part has too must not pass for its records.
    keyco.run("import_records", "d", new, "--pending", "--id-prefix", "new-")
    lane = "auto_index", "d", "--min-f1", BAR, "--sample", "0"
    table = keyco.run(*lane, "--dry-run").stdout
    [shown] = re.findall(rf"^{re.escape(BAR)} +(.*)", table, re.MULTILINE)
    keyco.run(*lane)
    exported = scratch / "exported.jsonl"
    keyco.run("export_records", "d", "--status", "automatic", "--output", exported)
    automatic = write_lines(scratch / "automatic.jsonl", map(_as_suggestions, read_lines(exported)))
    return LaneResult(records, own_length, automatic, shown.split())


def _as_suggestions(line: Any) -> object:
    pairs = zip(line["keyphrases"], line.get("uris") or line["keyphrases"], strict=True)
    suggestions = [{"label": label, "uri": uri} for label, uri in pairs]
    return {"id": line["id"].removeprefix("new-"), "suggestions": suggestions}


def annif_at_its_best(corpus: Corpus, reference: Path, folder: Path, scratch: Path) -> str:
    """Return its best F1, with the limit and the threshold chosen on these very records."""
    project, output = folder / "annif" / corpus.name, scratch / "annif.jsonl"
    if not (project / "training-cost.json").exists():
        return "–"
    Annif(corpus, project).annotate(reference, output)
    records, lines = list(read_lines(reference)), list(read_lines(output))
    scores_of = runpy.run_path(str(SCORE_TOOL))["score"]

    def f1(limit: int, threshold: float) -> float:
        labels = {
            line["id"]: [s["label"] for s in line["suggestions"][:limit] if s["score"] >= threshold]
            for line in lines
        }
        return float(scores_of(records, labels, 0)["f1"])

    best, limit, threshold = max((f1(*each), *each) for each in product(LIMITS, THRESHOLDS))
    return f"{best:.1f} ({limit}, {threshold:g})"


def report(
    corpus: Corpus, reference: Path, found: LaneResult, annif: str, scratch: Path
) -> Iterator[str]:
    """Print a corpus's rows, and yield what falls short."""
    passed = {line["id"] for line in read_lines(found.automatic)}
    shown_share, _, counted_on, shown_f1 = found.shown
    for language in ("", "de", "en") if corpus == TIB else ("",):
        options = ["--uris"] * (corpus == TIB) + ["--language", language] * bool(language)
        records = [each for each in found.records if language in ("", each["language"])]
        through = [each for each in records if each["id"] in passed]
        own_length = score(reference, found.own_length, 0, *options)["f1"]
        share, reached = 100 * len(through) / len(records), {"precision": 0.0, "f1": 0.0}
        if through:
            subset = write_lines(scratch / "through.jsonl", through)
            reached = score(subset, found.automatic, 0, *options)
        row(
            f"{corpus.name}, {language}" if language else corpus.name,
            f"{own_length:.1f}",
            annif,
            f"{shown_share} %",
            f"{shown_f1} / {counted_on}",
            f"{len(through):,} ({share:.1f} %)",
            *(f"{reached[name]:.1f}" if through else "–" for name in ("precision", "f1")),
        )
        if own_length < OWN_LENGTH_FLOORS.get(corpus.name, 0):
            yield f"{corpus.name}: own-length lists are below {OWN_LENGTH_FLOORS[corpus.name]}"
        least_share, least_f1 = LANE_FLOORS.get(corpus.name, (0, 0))
        if share < least_share or reached["f1"] < least_f1:
            yield f"{corpus.name}: the lane is below {least_share} % at an F1 of {least_f1}"
        told = not language and len(through) >= MIN_PASSING and counted_on != "-"
        if told and reached["f1"] < float(counted_on) - MAX_SHORTFALL:
            yield f"{corpus.name}: F1 is over {MAX_SHORTFALL} points under the one to count on"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser, MEASURED)
    add = parser.add_argument
    add("--folder", type=Path, default=KEPT)
    add("--part", choices=["dev", "test"], default="test", help="only tib-de and tib have a dev")
    options = parser.parse_args()
    folder = options.folder.resolve()
    failures: list[str] = []
    header(
        *("corpus", "F1, own length", "Annif's best (limit, threshold)"),
        *("forecast share", "forecast F1 / to count on", "went through", "precision", "F1"),
    )
    for corpus in (MEASURED[name] for name in options.corpora):
        with tempfile.TemporaryDirectory() as temporary:
            scratch, reference = Path(temporary), corpus.part(options.part)
            found = measure(reference, trained_copy(corpus, scratch)[0], scratch)
            annif = annif_at_its_best(corpus, reference, folder, scratch)
            failures += report(corpus, reference, found, annif, scratch)
    if failures and options.part == "test":
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
