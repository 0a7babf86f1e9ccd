"""Time the search of Records by words, without the trigram index and with it.

Usage: python -m benchmarks.search [--records 500000]
       python -m tests.servers python -m benchmarks.search --records 50000

The second runs on PostgreSQL. The records are those of `benchmarks.scale`, written straight into
their table. Times are CPU time, with the database server's. A page's is the mean of three.
"""

import argparse
import logging
import os
import tempfile
import time
from itertools import islice
from typing import Any

import django
import psutil

from benchmarks.markdown import header, row
from benchmarks.scale import recombined
from indexer.cli import limit_threads

SEARCHES = [
    *("zygomorph", "made-12345", "Quantenmechanik", "Statistik", '"künstliche Intelligenz"'),
    *("Bibliothek digital", "Sprache", "Entwicklung", "und", "KI", ""),
]


def fill(count: int) -> None:
    from django.db import transaction

    from indexer.models import StoredRecord
    from indexer.services.db.bulk import batches, insert_rows
    from indexer.services.domains import create_domain
    from keyco.keyphrases import fold

    domain = create_domain("d", "de")
    fields = ["domain_id", "language", "identifier", "title", "abstract", "folded", "status"]

    def values(record: Any) -> tuple[object, ...]:
        text = record["title"], record["abstract"]
        return domain.pk, "de", record["id"], *text, fold("\n".join(text)), "indexed"

    for batch in batches(islice(recombined(), count)):
        with transaction.atomic():
            insert_rows(StoredRecord, fields, map(values, batch))


def megabytes() -> float:
    from django.db import connection

    sizes = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with connection.cursor() as cursor:
        cursor.execute(sizes[connection.vendor])
        return float(cursor.fetchone()[0] / 2**20)


def cpu_seconds() -> float:
    from django.db import connection

    if connection.vendor == "sqlite":
        return time.process_time()
    server = psutil.Process(connection.connection.info.backend_pid).cpu_times()
    return float(time.process_time() + server.user + server.system)


def time_pages() -> list[float]:
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(headers={"host": "127.0.0.1"})
    admin, _ = User.objects.get_or_create(username="admin", is_superuser=True)
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")

    def get(text: str) -> None:
        if (status := client.get("/d/d/records/", {"text": text}).status_code) != 200:
            raise RuntimeError(f"the search for {text} answered {status}")

    def milliseconds(text: str) -> float:
        get(text)
        started = cpu_seconds()
        for _ in range(3):
            get(text)
        return 1000 * (cpu_seconds() - started) / 3

    return list(map(milliseconds, SEARCHES))


def run(count: int) -> None:
    from indexer.services.db.trigrams import update_index
    from indexer.services.domains import find_domain
    from indexer.services.records.search import Search, find_records

    fill(count)
    size, scanning = megabytes(), time_pages()
    started = cpu_seconds()
    update_index()
    print(f"The index takes {cpu_seconds() - started:.0f} s.")
    print(f"The database grows from {size:,.0f} to {megabytes():,.0f} MB.")
    header("Search", "Records found", "Reading the texts, ms", "With the index, ms")
    for text, before, after in zip(SEARCHES, scanning, time_pages(), strict=True):
        found = len(find_records(find_domain("d"), Search(text)))
        row(text or "no words", f"{found:,}", f"{before:,.0f}", f"{after:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=500_000)
    count = parser.parse_args().records
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        if url := os.environ.get("KEYCO_TEST_DATABASE_URL"):
            os.environ["DATABASE_URL"] = url
        os.environ.update(KEYCO_HOME=folder, DJANGO_SETTINGS_MODULE="indexer.settings")
        limit_threads()
        django.setup()
        logging.disable(logging.INFO)
        from indexer.services.db.schema import ensure_schema

        ensure_schema()
        run(count)


if __name__ == "__main__":
    main()
