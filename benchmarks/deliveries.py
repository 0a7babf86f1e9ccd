"""Time deliveries of a `benchmarks.large_domain`, through the command, the page and the API.

Usage: python -m benchmarks.deliveries [--records 50000] [--home DIR]
"""

import resource
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.management import call_command

from benchmarks.large_domain import SITE, Manager, large_domain, milliseconds, vacuum
from benchmarks.markdown import header, row

if TYPE_CHECKING:
    from indexer.models import Domain

CHANGES = "/v1/projects/large/changes"


def report(name: str, time: float) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    row(name, f"{time:,.0f}", f"{peak:,.0f}")


def timed(name: str, work: Callable[[], object]) -> None:
    report(name, milliseconds(work))
    vacuum()


def measure(domain: "Domain", output: Path) -> None:
    from indexer.services.db.changed_records import mark_changed
    from indexer.services.db.locking import locked
    from indexer.services.transfer.deliveries import deliveries_of
    from indexer.services.transfer.export_jobs import run_delivery
    from keyco.progress import silent

    manager, pks = Manager(), list(domain.records.order_by("pk").values_list("pk", flat=True))

    def pages(*paths: str) -> None:
        for path in paths:
            report(f"`{path}`", manager.time_page(path))

    def latest() -> int | None:
        return deliveries_of(domain)[0].number

    def mark(records: list[int]) -> None:
        with locked(domain):
            mark_changed(domain, records)

    def by_command() -> None:
        call_command("export_records", "large", "--undelivered", "--output", output, verbosity=0)
        output.unlink()

    def by_page() -> None:
        manager.client.post(f"{SITE}export/deliver/", {"format": "jsonl"})
        job = domain.jobs.get(kind="deliver")
        run_delivery(job, silent)
        for _part in manager.request("GET", f"{SITE}export/deliveries/{latest()}/"):
            pass
        job.delete()

    def by_api() -> None:
        answer = {"cursor": "", "more": True}
        while answer["more"]:
            path = f"{CHANGES}?limit=1000&cursor={answer['cursor']}"
            answer = manager.request("GET", path).json()

    header(f"{len(pks):,} records", "CPU ms", "Peak MB so far")
    timed("Marking all as changed", partial(mark, pks))
    pages(f"{SITE}records/?delivery=none", f"{SITE}records/?dated=changed&since=2020-01-01")
    pages(f"{SITE}export/", f"{CHANGES}?limit=100", f"{CHANGES}?limit=1000")
    timed("All changes, by the API", by_api)
    timed("A delivery of all, by the command", by_command)
    pages(f"{SITE}records/?delivery={latest()}")
    mark(pks[: len(pks) // 10])
    timed("A delivery of the oldest tenth, by the page, with its download", by_page)
    pages(f"{SITE}records/?delivery={latest()}")
    mark(pks[:: len(pks) // 100])
    timed("A delivery of 100, by the command", by_command)
    timed("A delivery of none", by_command)


if __name__ == "__main__":
    with large_domain(__doc__) as large, tempfile.TemporaryDirectory() as folder:
        measure(large, Path(folder, "delivery.jsonl"))
