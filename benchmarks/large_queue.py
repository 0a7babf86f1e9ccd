"""The CPU time of the queue's pages with 50,000 records in it.

Usage: python -m benchmarks.large_queue, or with `python -m tests.servers` before it for PostgreSQL

PostgreSQL's CPU time is this process's plus the server's, so the server must be this run's own.
"""

import logging
import os
import tempfile
import time
from collections.abc import Callable

import django
import psutil
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client

from benchmarks.markdown import header, row

SIZE = 50_000
REPEATS = 3
QUEUE = "/d/large/queue/"


def cpu_clock() -> Callable[[], float]:
    if connection.vendor == "sqlite":
        return time.process_time
    backend = psutil.Process(connection.connection.info.backend_pid)
    return lambda: time.process_time() + sum(backend.cpu_times()[:2])


def milliseconds(action: Callable[[], object], repeats: int = REPEATS) -> str:
    """Return the mean: the server's clock is too coarse for one request."""
    clock = cpu_clock()
    start = clock()
    for _ in range(repeats):
        action()
    return f"{1000 * (clock() - start) / repeats:.0f}"


def check(status: int) -> None:
    if status >= 400:
        raise RuntimeError(f"the site answered {status}")


def measure() -> None:
    from django.contrib.auth.models import User

    from indexer.models import Claim, RecordStatus, StoredRecord
    from indexer.services.db.bulk import insert_rows
    from indexer.services.domains import create_domain
    from indexer.services.review.assigning import assign, release
    from indexer.services.review.sending_back import send_back

    call_command("migrate", verbosity=0)
    domain, text = create_domain("large", "en"), "An abstract of the usual length. " * 30
    rows = ((domain.pk, str(n), f"Record {n}", text, text, n % 97 / 97) for n in range(SIZE))
    columns = ["domain_id", "identifier", "title", "abstract", "folded", "expected_f1"]
    with transaction.atomic():
        insert_rows(StoredRecord, columns, rows)
    ids = list(domain.records.values_list("pk", flat=True))
    user, other = (User.objects.create_superuser(name) for name in ("user", "other"))
    client = Client(headers={"host": "localhost"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")

    def get(path: str) -> str:
        return milliseconds(lambda: check(client.get(path).status_code))

    client.get(QUEUE)
    client.post(f"{QUEUE}start/")

    def start() -> None:
        Claim.objects.all().delete()
        check(client.post(f"{QUEUE}start/").status_code)

    def report(state: str) -> None:
        if connection.vendor == "postgresql":
            # As autovacuum would, so that counting reads indexes alone.
            connection.connection.execute("VACUUM")
        by_order = [
            [get(f"{QUEUE}?order={order}"), get(f"{QUEUE}?page={SIZE}"), milliseconds(start)]
            for order in ("arrival", "doubt")
        ]
        others = [get(path) for path in ("/", f"{QUEUE}assignments/", f"{QUEUE}for/{other.pk}/")]
        row(state, *(" / ".join(both) for both in zip(*by_order, strict=True)), *others)

    def report_with_assignments(state: str) -> None:
        report(state)
        for member in (user, other):
            assign(domain, ids, member, "", sending_back=False)
            report(f"{state}, assigned to the {member}")
        release(domain, other)

    header(
        "CPU ms, by arrival / by doubt",
        "Queue",
        "Last page",
        "Start",
        "Home",
        "Manager's",
        "Member's",
    )
    report_with_assignments("Pending")
    domain.records.update(status=RecordStatus.INDEXED)
    sending = milliseconds(lambda: send_back(domain, ids, "", "A reason"), 1)
    report_with_assignments("Sent back")
    assigning = milliseconds(lambda: assign(domain, ids, user, "", sending_back=True), 1)
    print(f"\nSending them all back: {sending} ms. Assigning them all: {assigning} ms.")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="indexer.settings",
            KEYCO_HOME=home,
            DATABASE_URL=os.environ.get("KEYCO_TEST_DATABASE_URL", ""),
        )
        django.setup()
        logging.disable(logging.INFO)
        measure()


if __name__ == "__main__":
    main()
