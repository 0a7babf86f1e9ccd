"""What survives a kill, a damaged cache, a crowd and a restore.

Usage: python -m benchmarks.faults [PART…]. It exits with 1 if anything is not as it should be.
"""

import argparse
import gzip
import json
import os
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from benchmarks.corpora import CORPORA, DATA
from benchmarks.crowd import Crowd, invite
from benchmarks.installation import Installation, Visitor
from benchmarks.markdown import header, row

LINGUISTICS, TIB = CORPORA["linguistics"], CORPORA["tib-de"]
TIB_DEV = TIB.train.with_name("dev.jsonl.gz")
KILLS = 20
LONGEST_WAIT = 2

# What was tried, what came of it, and whether that is as it should be.
Finding = tuple[str, str, bool]


def kills(keyco: Installation) -> Iterator[Finding]:
    keyco.run("import_records", "d", LINGUISTICS.train)
    keyco.run("import_records", "d", TIB.test, "--pending")
    crowd, chance = Crowd("d", pause=0), random.Random(0)
    indexers: list[Visitor] = []
    for _ in range(KILLS):
        server = keyco.serve("--no-worker")
        indexers = indexers or invite(server, 4)
        with crowd.working([Visitor(server.url, each.cookies) for each in indexers]):
            before = len(crowd.acknowledged)
            while len(crowd.acknowledged) < before + 2 and not crowd.errors:
                time.sleep(0.01)
            time.sleep(chance.uniform(0, 0.8))
            crowd.expect_silence()
            server.process.kill()
    yield _reviews_kept(f"Server killed {KILLS} times amid reviews", keyco, crowd)


def reruns(keyco: Installation) -> Iterator[Finding]:
    count = 1500
    records = _first(count, TIB.train, keyco)
    sample = _first(200, TIB_DEV, keyco)
    calm = Installation(keyco.home.with_name("undisturbed"))
    seconds = _timed(calm, "import_records", "d", records)
    expected = _answers(calm, sample)

    keyco.run("migrate", "--skip-checks")
    process = keyco.start("import_records", "d", records)
    while process.poll() is None and not _count(keyco, "indexer_record"):
        time.sleep(0.005)
    process.kill()
    stored = _count(keyco, "indexer_record")
    keyco.run("import_records", "d", records)
    same = _answers(keyco, sample) == expected
    title = f"Import killed with {stored:,} of {count:,} records stored, then rerun"
    yield title, _sameness(same), same and stored < count

    process = keyco.start("train", "d")
    # Training is most of an import's time.
    time.sleep(seconds / 3)
    process.kill()
    killed = process.wait() < 0
    meanwhile = _answers(keyco, sample)
    keyco.run("train", "d")
    same = meanwhile == _answers(keyco, sample) == expected
    yield "Training killed midway, then rerun", _sameness(same), same and killed


def caches(keyco: Installation) -> Iterator[Finding]:
    keyco.run("import_records", "d", LINGUISTICS.train)
    expected = _answers(keyco, LINGUISTICS.test)
    damages: dict[str, Callable[[Path], object]] = {
        "deleted": Path.unlink,
        "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    }
    for name, damage in damages.items():
        files = [path for path in (keyco.home / "cache").rglob("*") if path.is_file()]
        for path in files:
            damage(path)
        same = _answers(keyco, LINGUISTICS.test) == expected
        yield f"Model cache {name}", _sameness(same), same and bool(files)


def crowd(keyco: Installation) -> Iterator[Finding]:
    keyco.run("import_records", "d", _first(200, TIB_DEV, keyco))
    keyco.run("import_records", "d", TIB.test, "--pending")
    server = keyco.serve()
    indexers, crowd = invite(server, 20), Crowd("d", pause=1)
    cpu_times = psutil.Process(server.process.pid).cpu_times
    cpu_before = sum(cpu_times()[:2])
    with crowd.working(indexers):
        importing = _timed(keyco, "import_records", "d", TIB.train)
        # The server's change to the newly trained model must be part of the run.
        time.sleep(max(60 - importing, 10))
    title = f"20 indexers in the domain that imports 49,119 records ({importing:.0f} s)"
    yield _reviews_kept(title, keyco, crowd)
    median, longest = statistics.median(crowd.waits), max(crowd.waits)
    waits = f"{len(crowd.waits):,} requests: median {median * 1000:.0f} ms, longest {longest:.2f} s"
    # Waits far above this are those of a server that had too little of the machine.
    cpu = (sum(cpu_times()[:2]) - cpu_before) / len(crowd.waits)
    yield "Their waits", f"{waits}; {cpu * 1000:.0f} CPU ms each", longest <= LONGEST_WAIT
    server.process.terminate()
    server.process.wait()
    yield _restored(keyco)


def _restored(keyco: Installation) -> Finding:
    backup, copy = keyco.home.with_suffix(".keyco"), Installation(keyco.home.with_name("restored"))
    saving, restoring = _timed(keyco, "backup", backup), _timed(copy, "restore", backup)
    sample = _first(200, TIB_DEV, keyco)
    before, after = (
        (_answers(each, sample), _rows(each, "SELECT * FROM indexer_review"))
        for each in (keyco, copy)
    )
    size = backup.stat().st_size / 1e6
    title = (
        f"That domain backed up ({size:.0f} MB, {saving:.1f} s) and restored ({restoring:.1f} s)"
    )
    return title, _sameness(before == after, "export, reviews and suggestions"), before == after


def _reviews_kept(title: str, keyco: Installation, crowd: Crowd) -> Finding:
    """Compare what the server acknowledged with what its database holds."""
    rows = _rows(
        keyco,
        """SELECT draft_id, record_id, chosen, (
               SELECT count(*) FROM indexer_indexing WHERE record_id = indexer_review.record_id
           ) FROM indexer_review""",
    )
    whole = {draft for draft, _, chosen, uses in rows if 0 < uses == len(json.loads(chosen))}
    lost = len(set(crowd.acknowledged) - whole)
    doubled = len(rows) - len({record for _, record, _, _ in rows})
    for error in crowd.errors:
        print(error, file=sys.stderr)
    outcome = f"{len(crowd.acknowledged)} reviews acknowledged: {lost} lost, {doubled} doubled"
    sound = bool(crowd.acknowledged) and not (lost or doubled or crowd.errors)
    return title, f"{outcome}; {len(crowd.errors)} errors", sound


def _first(count: int, records: Path, keyco: Installation) -> Path:
    """Put the first records of a gzipped file beside the data folder."""
    path = keyco.home.with_name(records.stem)
    with gzip.open(records) as file:
        path.write_bytes(b"".join(islice(file, count)))
    return path


def _answers(keyco: Installation, records: Path) -> tuple[bytes, str]:
    export = keyco.home / "export.jsonl"
    keyco.run("export_records", "d", "--output", export)
    return export.read_bytes(), keyco.run("annotate_batch", "d", records).stdout


def _sameness(same: bool, what: str = "export and suggestions") -> str:
    return f"{what} {'identical' if same else 'DIFFER'}"


def _timed(keyco: Installation, *arguments: str | Path) -> float:
    started = time.perf_counter()
    keyco.run(*arguments)
    return time.perf_counter() - started


def _rows(keyco: Installation, query: str) -> list[Any]:
    with closing(sqlite3.connect(keyco.home / "keyco.sqlite3")) as database:
        return database.execute(query).fetchall()


def _count(keyco: Installation, table: str) -> int:
    return int(_rows(keyco, f"SELECT count(*) FROM {table}")[0][0])


def main() -> int:
    parts = {part.__name__: part for part in (kills, reruns, caches, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    names = parser.parse_args().parts or list(parts)
    if unknown := set(names) - set(parts):
        parser.error(f"no part {unknown.pop()}: choose from {', '.join(parts)}")
    if not (DATA / "corpora").is_dir():
        parser.error(f"no corpora in {DATA}: set KEYCO_DATA")
    header("fault", "outcome", "as it should be")
    failures = 0
    for name in names:
        with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "home")) as keyco:
            for title, outcome, sound in parts[name](keyco):
                row(title, outcome, "yes" if sound else "NO")
                failures += not sound
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
