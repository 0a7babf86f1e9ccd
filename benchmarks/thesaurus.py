"""A large thesaurus in three languages: its commands and its pages, beside a tenth of it.

Usage: python -m benchmarks.thesaurus [--concepts 20000 200000]
   or: python -m tests.servers python -m benchmarks.thesaurus

The second form uses PostgreSQL, and counts its CPU time too.
"""

import argparse
import json
import os
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import quote

import psutil
import psycopg

from benchmarks.databases import cpu_seconds
from benchmarks.installation import Installation, Visitor
from benchmarks.markdown import header, row
from benchmarks.trials import cost_of

SYLLABLES = [first + second for first in "bcdfglmnprstv" for second in "aeiouéà"]
VISITS = 20
RECORDS = 2000


def label(seed: str) -> str:
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(2))


def concepts(count: int, edition: int) -> Iterator[str]:
    """Yield concepts with three labels, a synonym and a broader concept each.

    Of a hundred, the second edition renames five, drops one and adds one.
    """
    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    for number in range(count + edition * count // 100):
        if edition and number % 100 == 99:
            continue
        seed = f"{number} {edition * (number % 20 == 3)}"
        labels = ", ".join(f'"{label(seed + code)}"@{code}' for code in ("fr", "en", "de"))
        yield (
            f"<urn:x:{number}> a skos:Concept; skos:prefLabel {labels}; "
            f'skos:altLabel "{label(str(number))}"@fr; skos:broader <urn:x:{number // 10}> .\n'
        )


def records(count: int) -> Iterator[str]:
    """Yield records with four concepts, a few of which are common, and a free term each."""
    chance = random.Random(0)
    for number in range(RECORDS):
        uris = {f"urn:x:{int(count ** chance.random()) - 1}" for _ in range(4)}
        record = {
            "id": f"r{number}",
            "title": label(f"title {number}"),
            "keyphrases": [*[""] * len(uris), label(f"free {number}")],
            "uris": [*sorted(uris), ""],
        }
        yield json.dumps(record) + "\n"


def postgresql_seconds(keyco: Installation) -> Callable[[], float]:
    """Return a clock of the CPU time of the installation's database server, if it has one."""
    if not (url := keyco.settings.get("DATABASE_URL")):
        return lambda: 0.0
    with psycopg.connect(url) as connection:
        server = psutil.Process(psutil.Process(connection.info.backend_pid).ppid())
    return partial(cpu_seconds, server)


def commands(keyco: Installation, folder: Path, count: int) -> Iterator[tuple[str, str]]:
    domain, database_seconds = f"d{count}", postgresql_seconds(keyco)
    first, second, indexed = (folder / name for name in ("1.ttl", "2.ttl", "records.jsonl"))
    files = {first: concepts(count, 0), second: concepts(count, 1), indexed: records(count)}
    for path, lines in files.items():
        with path.open("w", encoding="utf-8") as file:
            file.writelines(lines)
    keyco.run("import_records", domain, indexed, "--language", "fr")
    runs: dict[str, Sequence[str | Path]] = {
        "Import": ("import_vocabulary", domain, first),
        "A second edition": ("import_vocabulary", domain, second, "--complete"),
        "Export": ("export_vocabulary", domain, "--output", folder / "out.ttl"),
    }
    for title, arguments in runs.items():
        before = database_seconds()
        cost = cost_of(keyco, *arguments)
        cpu = cost.cpu + database_seconds() - before
        yield f"{title}: CPU s; wall s; MB", f"{cpu:.1f}; {cost.wall:.1f}; {cost.peak_mb:,.0f}"


def visits(count: int, ids: Sequence[str]) -> dict[str, list[str]]:
    """Return the addresses to time, by title. `ids` are those of the most used keyphrases."""
    words = [label(f"{number} 0fr") for number in range(VISITS)]
    first, last = range(1, VISITS + 1), range(count // 50 - VISITS, count // 50)

    def of(path: str, values: Iterable[object]) -> list[str]:
        return [f"/d/d{count}/{path.format(quote(str(value)))}" for value in values]

    def typed(path: str, letters: int) -> list[str]:
        return of(path, (word[:letters] for word in words))

    return {
        "The vocabulary, by use": of("vocabulary/?page={}", first),
        "Alphabetical": of("vocabulary/?order=label&page={}", first),
        "Its last pages, of one status": of("vocabulary/?status=approved&page={}", last),
        "Of a rare status": of("vocabulary/?status=deprecated&page={}", first),
        **{f"Searched, {n} typed": typed("vocabulary/?q={}", n) for n in (1, 3, 6, 10)},
        "A concept's page": of("vocabulary/{}/", ids),
        "Its relatives, in a review": of("relatives/?keyphrase={}", ids),
        "A phrase's relatives": of("relatives/?label={}", words),
        **{f"Autocomplete, {n} typed": typed("autocomplete/?q={}", n) for n in (1, 2, 3, 6, 10)},
        "Upkeep, new concepts": of("upkeep/new/?page={}", first),
        "Upkeep, deprecated keyphrases": of("upkeep/deprecated/?page={}", first),
        "The API's project": [f"/v1/projects/d{count}"] * VISITS,
    }


def pages(keyco: Installation, count: int) -> Iterator[tuple[str, str]]:
    if url := keyco.settings.get("DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as connection:
            # As autovacuum would, so that counting reads indexes alone.
            connection.execute("VACUUM ANALYZE")
    server = keyco.serve("--no-worker")
    visitor = Visitor(server.url).join(server.first_admin_link)
    token = {"Authorization": f"Bearer {keyco.run('create_token', 'admin').stdout.strip()}"}
    process, database_seconds = psutil.Process(server.process.pid), postgresql_seconds(keyco)

    def milliseconds(path: str) -> float:
        started = time.perf_counter()
        if (status := visitor.send("GET", path, headers=token).status) != 200:
            raise RuntimeError(f"{path} answered {status}")
        return 1000 * (time.perf_counter() - started)

    ids = re.findall(r"/vocabulary/(\d+)/", visitor.get(f"/d/d{count}/vocabulary/").text)
    for title, paths in visits(count, ids[:VISITS]).items():
        milliseconds(paths[0])
        before = cpu_seconds(process) + database_seconds()
        waits = list(map(milliseconds, paths))
        cpu = 1000 * (cpu_seconds(process) + database_seconds() - before) / len(paths)
        slow = statistics.quantiles(waits, n=20, method="inclusive")[-1]
        yield f"{title}: mean CPU ms; 95th percentile, wall ms", f"{cpu:.0f}; {slow:.0f}"


def measure(count: int) -> dict[str, str]:
    settings = {}
    if url := os.environ.get("KEYCO_TEST_DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE d{count}")
        settings["DATABASE_URL"] = f"{url.rpartition('/')[0]}/d{count}"
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "home"), settings) as keyco,
    ):
        return dict(commands(keyco, Path(folder), count)) | dict(pages(keyco, count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concepts", type=int, nargs="+", default=[20_000, 200_000])
    sizes = parser.parse_args().concepts
    columns = list(map(measure, sizes))
    header("Concepts", *(f"{size:,}" for size in sizes))
    for title in columns[0]:
        row(title, *(column[title] for column in columns))


if __name__ == "__main__":
    main()
