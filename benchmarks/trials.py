"""keyco and Annif, each trained on a corpus and run on its test part, as whole commands."""

import json
import os
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.corpora import CORPORA, DATA, Corpus, add_corpora_option
from benchmarks.installation import Installation


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_mb: float
    """Of the largest process."""


def cost_of(keyco: Installation, *arguments: str | Path) -> Cost:
    """Run a command. Its peak memory counts from this process's own, which must stay small."""
    started = time.perf_counter()
    process = keyco.start(*arguments)
    assert process.stdout is not None
    process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"keyco {arguments[0]} failed: {keyco.log.read_text()[-2000:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


@dataclass
class Contender(ABC):
    """One tool on one corpus. It trains, and runs on the test part, when first asked to."""

    corpus: Corpus
    folder: Path

    @abstractmethod
    def train(self) -> Cost: ...

    @abstractmethod
    def suggest(self, records: Path, output: Path, *options: str) -> Cost: ...

    @cached_property
    def training(self) -> Cost:
        return self.train()

    @cached_property
    def testing(self) -> Cost:
        return self.annotate(self.corpus.test, self.folder / "test-suggestions.jsonl")

    @property
    def suggestions(self) -> Path:
        assert self.testing
        return self.folder / "test-suggestions.jsonl"

    def annotate(self, records: Path, output: Path, *options: str) -> Cost:
        assert self.training
        return self.suggest(records, output, *options)


@dataclass
class Keyco(Contender):
    installation: Installation

    def train(self) -> Cost:
        return cost_of(self.installation, "import_records", "d", self.corpus.train)

    def suggest(self, records: Path, output: Path, *options: str) -> Cost:
        return cost_of(
            self.installation, "annotate_batch", "d", records, "--output", output, *options
        )


class Annif(Contender):
    """Its folder is kept from run to run, with what the training cost."""

    def train(self) -> Cost:
        note = self.folder / "training-cost.json"
        if not note.exists():
            note.write_bytes(self._run("train", self.corpus.train))
        return Cost(**json.loads(note.read_bytes()))

    def suggest(self, records: Path, output: Path, *options: str) -> Cost:
        return Cost(**json.loads(self._run("suggest", records, output)))

    def _run(self, action: str, *paths: Path) -> bytes:
        tool = DATA / "tools/annif_peer.py"
        return subprocess.check_output([sys.executable, tool, action, self.folder, *paths])


@dataclass(frozen=True)
class Trial:
    keyco: Keyco
    annif: Annif


def trial_options(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    add_corpora_option(parser)
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path(tempfile.gettempdir(), "keyco-benchmarks"),
        help="keeps Annif's trained projects (default: %(default)s)",
    )
    return parser


def new_keyco(corpus: Corpus, folder: Path) -> Keyco:
    """Return an empty installation. Making its database counts toward the first command."""
    folder.mkdir()
    return Keyco(corpus, folder, Installation(folder / "home"))


@contextmanager
def trials(options: Namespace) -> Iterator[dict[str, Trial]]:
    with tempfile.TemporaryDirectory() as scratch:
        yield {
            name: Trial(
                new_keyco(CORPORA[name], Path(scratch, name)),
                Annif(CORPORA[name], options.folder.resolve() / "annif" / name),
            )
            for name in options.corpora
        }
