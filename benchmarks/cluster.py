"""A batch on the queue's workers, each with its own data folder, beside the same batch run locally.

Usage: python -m benchmarks.cluster DATABASE_URL QUEUE_URL [--workers 2] [--batch 10000]

The database must be an empty one on PostgreSQL. It is left holding the domain `linguistics`.
"""

import argparse
import filecmp
import secrets
import tempfile
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from benchmarks.corpora import CORPORA, write_lines
from benchmarks.installation import Installation
from benchmarks.markdown import header, row
from benchmarks.speed import renamed
from benchmarks.trials import cost_of

CORPUS = CORPORA["linguistics"]


def measure(folder: Path, settings: dict[str, str], workers: int, count: int) -> None:
    batch = write_lines(folder / "batch.jsonl", islice(renamed(*[CORPUS.train] * count), count))
    local, queued = folder / "local.jsonl", folder / "queued.jsonl"
    with ExitStack() as machines:
        client = machines.enter_context(Installation(folder / "client", settings))
        client.run("import_records", CORPUS.name, CORPUS.train)
        command = "annotate_batch", CORPUS.name, batch, "--output"
        costs = {"in one process": cost_of(client, *command, local)}
        for number in range(workers):
            machines.enter_context(Installation(folder / f"w{number}", settings)).start("worker")
        costs[f"`--queue`, {workers} workers"] = cost_of(client, *command, queued, "--queue")
    if not filecmp.cmp(local, queued, shallow=False):
        raise RuntimeError("the workers wrote something else than one process")
    header(f"{count:,} {CORPUS.name} records", "wall s", "the command's own CPU s")
    for name, cost in costs.items():
        row(name, f"{cost.wall:.1f}", f"{cost.cpu:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", metavar="DATABASE_URL")
    parser.add_argument("queue", metavar="QUEUE_URL")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--batch", type=int, default=10_000, help="records")
    options = parser.parse_args()
    settings = {
        "DATABASE_URL": options.database,
        "KEYCO_QUEUE_URL": options.queue,
        "KEYCO_SECRET_KEY": secrets.token_urlsafe(50),
    }
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), settings, options.workers, options.batch)


if __name__ == "__main__":
    main()
