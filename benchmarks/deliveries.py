"""The CPU time of deliveries, of the Records page's filters and of the API's changes.

Usage: python -m benchmarks.deliveries HOME DOMAIN

HOME is a data folder that holds the domain. It is copied, never changed.
"""

import argparse
import logging
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import django
from django.core.management import call_command
from django.test import Client

from benchmarks.installation import SETTINGS
from benchmarks.markdown import header, row
from indexer.cli import prepare_process

SEARCHES = (
    *("", "source=springer", "language=en", "imported=1", "since=2020-01-01"),
    *("dated=changed&since=2020-01-01", "delivery=none", "language=en&imported=1&source=s"),
)


def timed(name: str, work: Callable[[], object], repeats: int = 1) -> None:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    row(name, f"{statistics.median(times):,.0f}")


def measure(slug: str, folder: Path) -> None:
    from django.contrib.auth.models import User

    from indexer.services.accounts.tokens import create_token
    from indexer.services.db.changed_records import mark_changed
    from indexer.services.db.locking import locked
    from indexer.services.db.schema import ensure_schema
    from indexer.services.domains import find_domain

    ensure_schema()
    domain, user = find_domain(slug), User.objects.create_superuser("timer")
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {create_token(user)}"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    pks = list(domain.records.values_list("pk", flat=True))

    def page(path: str) -> None:
        def get() -> None:
            if (status := client.get(path).status_code) != 200:
                raise RuntimeError(f"{path} answered {status}")

        timed(f"`{path}`", get, repeats=7)

    def mark(records: list[int]) -> None:
        with locked(domain):
            mark_changed(domain, records)

    output = "--output", folder / "out.jsonl"
    export = partial(call_command, "export_records", slug, *output, verbosity=0)
    header(f"{len(pks):,} records", "CPU ms")
    timed("marking all as changed", partial(mark, pks))
    for search in SEARCHES:
        page(f"/d/{slug}/records/?{search}")
    page(f"/d/{slug}/export/")
    for limit in (100, 1000):
        page(f"/v1/projects/{slug}/changes?limit={limit}")
    timed("an export of all", export)
    timed("a delivery of all", partial(export, "--undelivered"))
    page(f"/d/{slug}/records/?delivery=1")
    mark(pks[:: len(pks) // 100][:100])
    timed("a delivery of 100", partial(export, "--undelivered"))
    timed("a delivery of none", partial(export, "--undelivered"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("domain")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in SETTINGS:
            os.environ.pop(name, None)
        os.environ["KEYCO_HOME"] = str(shutil.copytree(options.home, Path(folder, "home")))
        prepare_process()
        django.setup()
        logging.disable(logging.INFO)
        measure(options.domain, Path(folder))


if __name__ == "__main__":
    main()
