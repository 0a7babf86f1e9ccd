"""The corpora that keyco is measured on, and the tool that scores suggestions for them."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DATA = Path(os.environ.get("KEYCO_DATA") or Path(__file__).parents[2] / "shared").resolve()
SCORE_TOOL = DATA / "tools/score.py"
KEPT = Path(tempfile.gettempdir(), "keyco-benchmarks")
"""Where what takes long to make is kept between runs."""


@dataclass(frozen=True)
class Corpus:
    name: str
    pattern: str
    k: int
    """How many suggestions its F1 is taken at."""
    only: str = ""
    """A language, if it is only the files' records in that one."""

    def part(self, name: str) -> Path:
        whole, selected = (
            DATA / "corpora" / self.pattern.format(name),
            KEPT / f"{self.name}-{name}.jsonl",
        )
        if self.only and not selected.exists():
            KEPT.mkdir(exist_ok=True)
            write_lines(
                selected, (each for each in read_lines(whole) if each["language"] == self.only)
            )
        return selected if self.only else whole

    @property
    def train(self) -> Path:
        return self.part("train")

    @property
    def test(self) -> Path:
        return self.part("test")

    def f1(self, suggestions: Path) -> float:
        return score(self.test, suggestions, self.k)["f1"]


def score(reference: Path, suggestions: Path, k: int, *options: str) -> dict[str, float]:
    """Score suggestions by a tool that shares no code with keyco."""
    command = [sys.executable, str(SCORE_TOOL), str(reference), str(suggestions), "-k", str(k)]
    scores: dict[str, float] = json.loads(subprocess.check_output([*command, *options]))
    return scores


CORPORA = {
    corpus.name: corpus
    for corpus in (
        Corpus("linguistics", "linguistics/{}.jsonl", 10),
        Corpus("archaeology", "archaeology/{}.jsonl", 10),
        Corpus("inspec-contr", "inspec/contr-{}.jsonl", 5),
        Corpus("inspec-uncontr", "inspec/uncontr-{}.jsonl", 10),
        Corpus("tib-de", "tib-de/{}.jsonl.gz", 5),
    )
}
"""Those that the bundled ranker was fitted on."""
TIB = Corpus("tib", "tib/{}.jsonl.gz", 5)
MEDLINE = Corpus("medline", "medline/{}.jsonl.gz", 10)
_TIB_ENGLISH = Corpus("tib-en", TIB.pattern, 5, "en")
*_SMALL, _TIB_GERMAN = CORPORA.values()
BESIDE_ANNIF = {each.name: each for each in (*_SMALL, MEDLINE, _TIB_ENGLISH, _TIB_GERMAN)}


def add_corpora_option(parser: ArgumentParser, names: Iterable[str] = CORPORA) -> None:
    choices = list(names)
    parser.add_argument(
        "--corpora", nargs="+", choices=choices, default=choices, help="by default, all"
    )


def read_lines(path: Path) -> Iterator[Any]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write_lines(path: Path, rows: Iterable[object]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
    return path
