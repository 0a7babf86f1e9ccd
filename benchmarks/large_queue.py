"""Time the queue's pages, with all the records of a `benchmarks.large_domain` in it.

Usage: python -m benchmarks.large_queue [--records 50000]
"""

from functools import partial
from typing import TYPE_CHECKING

from django.db import transaction

from benchmarks.large_domain import SITE, Manager, large_domain, milliseconds, vacuum
from benchmarks.markdown import header, row

if TYPE_CHECKING:
    from indexer.models import Domain

QUEUE = f"{SITE}queue/"


def fill(domain: "Domain", count: int) -> None:
    """The texts are short, since these pages read only those that they show."""
    from indexer.models import StoredRecord
    from indexer.services.db.bulk import insert_rows

    rows = ((domain.pk, str(n), f"Record {n}", n % 97 / 97) for n in range(count))
    with transaction.atomic():
        insert_rows(StoredRecord, ["domain_id", "identifier", "title", "expected_f1"], rows)


def measure(domain: "Domain") -> None:
    from django.contrib.auth.models import User

    from indexer.models import Claim, RecordStatus
    from indexer.services.review.assigning import assign, release
    from indexer.services.review.sending_back import send_back

    ids = list(domain.records.values_list("pk", flat=True))
    manager, other = Manager(), User.objects.get(username="indexer1")
    actions: dict[str, float] = {}

    def start() -> None:
        Claim.objects.all().delete()
        manager.request("POST", f"{QUEUE}start/")

    def in_order(order: str) -> list[float]:
        pages = f"{QUEUE}?order={order}", f"{QUEUE}?page={len(ids)}"
        return [*map(manager.time_page, pages), milliseconds(start, 3)]

    def report(state: str) -> None:
        vacuum()
        pairs = zip(in_order("arrival"), in_order("doubt"), strict=True)
        others = "/", f"{SITE}records/", f"{QUEUE}assignments/", f"{QUEUE}for/{other.pk}/"
        times = (f"{manager.time_page(path):.0f}" for path in others)
        row(state, *(f"{arrival:.0f} / {doubt:.0f}" for arrival, doubt in pairs), *times)

    def report_with_assignments(state: str) -> None:
        report(state)
        for name, member in (("oneself", manager.user), ("another", other)):
            work = partial(assign, domain, ids, member, "", sending_back=False)
            actions[f"{state}: assigning all to {name}"] = milliseconds(work)
            report(f"{state}, assigned to {name}")
        actions[f"{state}: releasing all"] = milliseconds(partial(release, domain, other))

    start()
    pages = "Queue", "Last page", "Start", "Home", "Records", "Assignments", "A member's"
    header("CPU ms, by arrival / by doubt", *pages)
    report_with_assignments("Pending")
    domain.records.update(status=RecordStatus.INDEXED)
    actions["Sending all back"] = milliseconds(partial(send_back, domain, ids, "", "A reason"))
    report_with_assignments("Sent back")
    header("Action", "CPU ms")
    for action, time in actions.items():
        row(action, f"{time:,.0f}")


if __name__ == "__main__":
    with large_domain(__doc__, fill) as large:
        measure(large)
