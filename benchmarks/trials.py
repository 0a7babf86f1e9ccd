"""keyco and Annif, each trained on a corpus and run on its test part, as whole commands."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from zlib import crc32

from benchmarks.corpora import BESIDE_ANNIF, DATA, KEPT, TIB, Corpus, add_corpora_option
from benchmarks.installation import Installation

MIGRATIONS = Path(__file__).parents[1] / "indexer/migrations"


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
    add_corpora_option(parser, BESIDE_ANNIF)
    parser.add_argument(
        "--folder",
        type=Path,
        default=KEPT,
        help="keeps Annif's trained projects (default: %(default)s)",
    )
    return parser


def new_keyco(corpus: Corpus, folder: Path) -> Keyco:
    """Return an empty installation. Making its database counts toward the first command."""
    folder.mkdir()
    return Keyco(corpus, folder, Installation(folder / "home"))


def trained_copy(corpus: Corpus, scratch: Path) -> tuple[Installation, Cost]:
    """Return a copy of an installation with the corpus as its domain `d`, and what training cost.

    It is trained once for each state of the library's code and of the migrations.
    """
    from keyco.learning.storage import code_fingerprint  # NumPy comes with it.

    schema = crc32(b"".join(path.read_bytes() for path in sorted(MIGRATIONS.glob("0*.py"))))
    kept = KEPT / "keyco" / f"{corpus.name}-{code_fingerprint()}-{schema:x}"
    if not (note := kept / "training-cost.json").exists():
        shutil.rmtree(kept, ignore_errors=True)
        kept.mkdir(parents=True)
        language = ["--language", "de"] if corpus == TIB else []
        cost = cost_of(Installation(kept / "home"), "import_records", "d", corpus.train, *language)
        note.write_text(json.dumps(asdict(cost)))
    home = shutil.copytree(kept / "home", scratch / corpus.name)
    return Installation(home), Cost(**json.loads(note.read_bytes()))


@contextmanager
def trials(options: Namespace) -> Iterator[dict[str, Trial]]:
    with tempfile.TemporaryDirectory() as scratch:
        yield {
            name: Trial(
                new_keyco(BESIDE_ANNIF[name], Path(scratch, name)),
                Annif(BESIDE_ANNIF[name], options.folder.resolve() / "annif" / name),
            )
            for name in options.corpora
        }
