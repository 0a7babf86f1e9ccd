"""A large thesaurus in three languages: its commands and its pages, beside a tenth of it.

Usage: python -m benchmarks.thesaurus [--concepts 20000 200000]
   or: python -m tests.servers python -m benchmarks.thesaurus --concepts 20000

The second form uses PostgreSQL, whose own CPU time is not counted.
"""

import argparse
import os
import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

import psutil

from benchmarks.databases import cpu_seconds
from benchmarks.installation import Installation, Server, Visitor
from benchmarks.markdown import header, row
from benchmarks.trials import cost_of

SYLLABLES = [first + second for first in "bcdfglmnprstv" for second in "aeiouéà"]
VISITS = 10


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


def commands(keyco: Installation, folder: Path, count: int) -> Iterator[tuple[str, str]]:
    domain, files = f"d{count}", [folder / "first.ttl", folder / "second.ttl"]
    for edition, path in enumerate(files):
        with path.open("w", encoding="utf-8") as file:
            file.writelines(concepts(count, edition))
    runs: dict[str, Sequence[str | Path]] = {
        "Import": ("import_vocabulary", domain, files[0], "--language", "fr"),
        "A second edition": ("import_vocabulary", domain, files[1], "--complete"),
        "Export": ("export_vocabulary", domain, "--output", folder / "out.ttl"),
    }
    for title, arguments in runs.items():
        cost = cost_of(keyco, *arguments)
        yield f"{title}: CPU s; wall s; MB", f"{cost.cpu:.1f}; {cost.wall:.1f}; {cost.peak_mb:,.0f}"


def pages(server: Server, count: int) -> Iterator[tuple[str, str]]:
    visitor = Visitor(server.url).join(server.first_admin_link)
    process = psutil.Process(server.process.pid)

    def get(path: str) -> tuple[float, str]:
        started = time.perf_counter()
        reply = visitor.get(f"/d/d{count}/{path}")
        if reply.status != 200:
            raise RuntimeError(f"{path} answered {reply.status}")
        return 1000 * (time.perf_counter() - started), reply.text

    ids = re.findall(r"/vocabulary/(\d+)/", get("vocabulary/")[1])[:VISITS]
    words = [label(f"{number} 0fr") for number in range(VISITS)]
    visits = {
        "The vocabulary, by use": [f"vocabulary/?page={n + 1}" for n in range(VISITS)],
        "The same, alphabetical": [f"vocabulary/?order=label&page={n + 1}" for n in range(VISITS)],
        "The same, searched": [f"vocabulary/?q={quote(word[:6])}" for word in words],
        "A concept's page": [f"vocabulary/{pk}/" for pk in ids],
        "Its relatives, in a review": [f"relatives/?keyphrase={pk}" for pk in ids],
        "Autocomplete, 2 letters": [f"autocomplete/?q={quote(word[:2])}" for word in words],
        "Autocomplete, 5 letters": [f"autocomplete/?q={quote(word[:5])}" for word in words],
    }
    for title, paths in visits.items():
        get(paths[0])
        before = cpu_seconds(process)
        median = statistics.median(get(path)[0] for path in paths)
        cpu = 1000 * (cpu_seconds(process) - before) / len(paths)
        yield f"{title}: mean CPU ms; median wall ms", f"{cpu:.0f}; {median:.0f}"


def measure(count: int) -> dict[str, str]:
    url = os.environ.get("KEYCO_TEST_DATABASE_URL")
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "home"), {"DATABASE_URL": url} if url else {}) as keyco,
    ):
        figures = dict(commands(keyco, Path(folder), count))
        return figures | dict(pages(keyco.serve("--no-worker"), count))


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
