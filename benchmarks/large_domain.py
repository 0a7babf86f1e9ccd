"""A large domain, written straight into the tables, and a clock for its pages.

Its records are those of `benchmarks.scale`. They came in ten imports, one in ten is in English, and
one in five was reviewed, by one of ten indexers.

A benchmark that uses it runs on PostgreSQL with `python -m tests.servers` before it. Times are CPU
time, with the database server's, so that server must be on this machine.
"""

import argparse
import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

import django
import psutil
from django.db import connection, transaction
from django.test import Client

from benchmarks.corpora import read_lines
from benchmarks.scale import TIB, recombined
from indexer.cli import limit_threads
from keyco.keyphrases import fold

if TYPE_CHECKING:
    from indexer.models import Domain

IMPORTS = INDEXERS = 10
SITE = "/d/large/"


@contextmanager
def large_domain(
    description: str | None, fill: Callable[["Domain", int], None] | None = None
) -> Iterator["Domain"]:
    """Read the command line, set Django up, and yield the domain. `fill` makes other records."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--home", help="a data folder to fill once and use again; it is changed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="indexer.settings",
            KEYCO_HOME=options.home or folder,
            DATABASE_URL=os.environ.get("KEYCO_TEST_DATABASE_URL", ""),
        )
        limit_threads()
        django.setup()
        logging.disable(logging.INFO)
        from django.contrib.auth.models import User

        from indexer.models import Domain
        from indexer.services.db.schema import ensure_schema
        from indexer.services.domains import create_domain

        ensure_schema()
        if connection.vendor == "postgresql":
            # The clock would miss the time of parallel workers.
            connection.connection.execute(
                "SET max_parallel_workers_per_gather = 0; SET statement_timeout = 0"
            )
        if not (domain := Domain.objects.filter(slug="large").first()):
            domain = create_domain("large", "de")
            for number in range(INDEXERS):
                User.objects.create_superuser(f"indexer{number}")
            (fill or _fill)(domain, options.records)
            vacuum()
        yield domain


def _fill(domain: "Domain", count: int) -> None:
    from django.contrib.auth.models import User

    from indexer.services.db.bulk import batches
    from indexer.services.vocabulary.keyphrases import add_names, look_up
    from indexer.services.vocabulary.names import checked_name

    labels = {label for record in read_lines(TIB.train) for label in record["keyphrases"]}
    names = {label: checked_name(label, "") for label in sorted(labels)}
    with transaction.atomic():
        by_key = add_names(domain, look_up(domain, names.values()), proposed=False)
    keyphrases = {label: by_key[name.key] for label, name in names.items()}
    users = list(User.objects.order_by("pk").values_list("pk", flat=True))
    records = enumerate(islice(recombined(), count), 1)
    for number in range(1, IMPORTS + 1):
        record_import = domain.imports.create(number=number, finished=True)
        for batch in batches(islice(records, count // IMPORTS)):
            with transaction.atomic():
                _insert(domain.pk, record_import.pk, batch, keyphrases, users)


def _insert(
    domain: int,
    record_import: int,
    records: list[tuple[int, Any]],
    keyphrases: dict[str, int],
    users: list[int],
) -> None:
    """Each record comes with the id that its row gets in a new database."""
    from indexer.models import Indexing, RecordEdit, Review, StoredRecord
    from indexer.services.db.bulk import insert_rows
    from indexer.services.vocabulary.summaries import count_uses

    def row(pk: int, record: Any) -> tuple[object, ...]:
        text, language = (record["title"], record["abstract"]), "de" if pk % 10 else "en"
        searched = fold("\n".join(text)), f"zeitschrift {pk % 997:03}"
        return domain, record["id"], "indexed", language, pk % 97 / 97, *text, *searched

    columns = ["domain_id", "identifier", "status", "language", "expected_f1", "title", "abstract"]
    insert_rows(StoredRecord, [*columns, "folded", "folded_source"], (row(*r) for r in records))
    uses = [
        (pk, each, each, position)
        for pk, record in records
        for position, each in enumerate({keyphrases[label] for label in record["keyphrases"]})
    ]
    insert_rows(Indexing, ["record_id", "chosen_id", "keyphrase_id", "position"], uses)
    count_uses([], [(keyphrase, None) for _, keyphrase, *_ in uses])
    edits = ((pk, record_import) for pk, _ in records)
    insert_rows(RecordEdit, ["record_id", "record_import_id"], edits)
    reviewers = ((pk, pk // 5 % INDEXERS) for pk, _ in records if pk % 5 == 0)
    reviews = ((pk, domain, users[n], f"indexer{n}", "2020-01-01 12:00:00") for pk, n in reviewers)
    insert_rows(Review, ["record_id", "domain_id", "user_id", "username", "finished_at"], reviews)


def vacuum() -> None:
    """Do what PostgreSQL's autovacuum would, so that counting reads indexes alone."""
    if connection.vendor == "postgresql":
        connection.connection.execute("VACUUM ANALYZE")


def cpu_seconds() -> float:
    if connection.vendor == "sqlite":
        return time.process_time()
    server = psutil.Process(connection.connection.info.backend_pid).cpu_times()
    return float(time.process_time() + server.user + server.system)


def milliseconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the mean. PostgreSQL's clock ticks every 10 ms."""
    started = cpu_seconds()
    for _ in range(repeats):
        work()
    return 1000 * (cpu_seconds() - started) / repeats


class Manager:
    """One of the indexers, signed in, and with a token."""

    def __init__(self) -> None:
        from django.contrib.auth.models import User

        from indexer.services.accounts.tokens import create_token

        self.user = User.objects.get(username="indexer0")
        token = create_token(self.user)
        self.client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
        self.client.force_login(self.user, backend="django.contrib.auth.backends.ModelBackend")

    def request(self, method: str, path: str) -> Any:
        if (response := self.client.generic(method, path)).status_code >= 400:
            raise RuntimeError(f"{path} answered {response.status_code}")
        return response

    def time_page(self, path: str, repeats: int = 3) -> float:
        self.request("GET", path)
        return milliseconds(lambda: self.request("GET", path), repeats)
