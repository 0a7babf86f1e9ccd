"""What a sentence encoder adds on TIB-SID: with its training part, and with its labels alone.

It needs the extra `encoder`, and fails if a figure is below its floor.

Usage: python -m benchmarks.encoder [--part dev] [--records 3000] [--encoder NAME_OR_FOLDER]
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import TIB, read_lines, score, write_lines
from benchmarks.installation import Installation
from benchmarks.large_corpora import MAX_CALIBRATION_ERROR, calibration_error_in
from benchmarks.markdown import header, row
from benchmarks.trials import cost_of, trained_copy

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Setting(NamedTuple):
    domain: str
    languages: tuple[str, ...]
    floors: tuple[float, float]
    """Of F1 and nDCG, with the encoder."""


INDEXED = Setting("d", ("de", "en"), (37.3, 61))
THESAURUS = Setting("labels", ("en",), (14, 0))


def write_thesaurus(path: Path) -> Path:
    """Write the labels of the training part as an Annif vocabulary."""
    labels = {
        uri: label
        for record in read_lines(TIB.train)
        for uri, label in zip(record["uris"], record["keyphrases"], strict=True)
    }
    path.write_text("".join(f"<{uri}>\t{label}\n" for uri, label in labels.items()), "utf-8")
    return path


def write_sample(path: Path, part: str, languages: tuple[str, ...], size: int) -> Path:
    """Write records drawn at random, without their class codes."""
    records = [each for each in read_lines(TIB.part(part)) if each["language"] in languages]
    drawn = random.Random(0).sample(records, min(size, len(records)))
    for record in drawn:
        record["metadata"].pop("classes", None)
    return write_lines(path, drawn)


def compare(
    keyco: Installation, setting: Setting, folder: Path, options: argparse.Namespace
) -> Iterator[str]:
    """Print the table, and yield what falls short."""
    sample = write_sample(folder / "sample.jsonl", options.part, setting.languages, options.records)
    output, count = folder / "suggestions.jsonl", sum(1 for _ in read_lines(sample))
    header(setting.domain, *setting.languages, "all", "calibration error", "records per CPU second")
    for encoder in "none", options.encoder:
        training = cost_of(keyco, "train", setting.domain, "--encoder", encoder)
        cost = cost_of(keyco, "annotate_batch", setting.domain, sample, "--output", output)
        selections = *(("--language", each) for each in setting.languages), ()
        scores = [score(sample, output, TIB.k, "--uris", *each) for each in selections]
        errors = [calibration_error_in(each, sample, output) for each in setting.languages]
        row(
            encoder,
            *(f"{each['f1']:.1f} / {each['ndcg']:.1f}" for each in scores),
            ", ".join(f"{error:.3f}" for error in errors),
            f"{count / cost.cpu:.0f} ({cost.cpu:.0f} CPU s, {cost.peak_mb:,.0f} MB)",
        )
    print(f"\ntrain --encoder: {training.cpu:.0f} CPU s, {training.peak_mb:,.0f} MB", flush=True)
    if scores[-1]["f1"] < setting.floors[0] or scores[-1]["ndcg"] < setting.floors[1]:
        yield f"{setting.domain}: below its floors of {setting.floors[0]} / {setting.floors[1]}"
    if max(errors) > MAX_CALIBRATION_ERROR:
        yield f"{setting.domain}: a calibration error is over {MAX_CALIBRATION_ERROR}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["dev", "test"], default="test", help="choose on dev")
    parser.add_argument("--records", type=int, default=3_000)
    parser.add_argument("--encoder", default=ENCODER)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (keyco, _), thesaurus = trained_copy(TIB, folder), write_thesaurus(folder / "labels.tsv")
        keyco.run("import_vocabulary", THESAURUS.domain, thesaurus, "--language", "de")
        settings = THESAURUS, INDEXED
        failures = [each for one in settings for each in compare(keyco, one, folder, options)]
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
