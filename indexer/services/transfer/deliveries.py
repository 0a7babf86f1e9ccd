"""Delivering the records whose keyphrases have changed, and keeping each delivery's file.

A delivery is recorded last, so one that is broken off at any point leaves its records undelivered.
"""

import hashlib
import os
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from django.db import Error
from django.db.models import Max, QuerySet
from django.utils import timezone

from indexer.models import ChangedRecord, DeliveredRecord, Delivery, DeliveryPart, Domain, Job
from indexer.services.db.bulk import among, batches, insert_rows
from indexer.services.db.changed_records import last_change
from indexer.services.db.delivery_lock import delivering
from indexer.services.db.locking import ShortTransactions, locked
from indexer.services.db.storage_faults import require_room
from indexer.services.jobs.files import PART_BYTES
from indexer.services.records.changed import Cursor
from indexer.services.records.search import Search, find_records
from indexer.services.transfer.exporting import ExportReport, export_records
from keyco.errors import KeycoError
from keyco.messages import Message
from keyco.progress import Progress, silent


@dataclass(frozen=True, slots=True)
class DeliveryOptions:
    """What to deliver, and as what."""

    format: str
    extension: str
    status: str = ""
    since: datetime | None = None
    replaces: Path | None = None
    """The file whose place it takes, if there is one by the time its turn comes."""


@dataclass(frozen=True, slots=True)
class DeliveryReport:
    export: ExportReport
    delivery: Delivery | None
    """None if there was nothing to deliver."""
    uncollected: Delivery | None
    """The earlier one whose file it replaces, and whose records it therefore repeats."""


def deliver(
    domain: Domain,
    options: DeliveryOptions,
    *,
    hand_over: Callable[[IO[bytes], int], object] = lambda file, count: None,
    job: Job | None = None,
    progress: Progress = silent,
) -> DeliveryReport:
    """Make the domain's next delivery, if a record is undelivered.

    `hand_over` is given the whole file, and how many records it holds, even if that is none. If it
    raises, nothing is recorded.
    """
    with delivering(domain), tempfile.TemporaryFile() as file:
        # Read before any record is, so that whatever the file may lack has a later time.
        seen = last_change(domain) or Cursor().changed_at
        search = Search(status=options.status, changed_since=options.since, undelivered=True)
        pks = find_records(domain, search)
        uncollected = _delivery_in(options.replaces, domain) if pks and options.replaces else None
        if uncollected:
            _mark_undelivered(uncollected)
            pks = find_records(domain, search)
        delivery, chosen = _begin(domain, options, pks)
        try:
            name = options.extension
            export = export_records(
                domain, chosen.values(), file, options.format, filename=name, progress=progress
            )
            _store_file(delivery, file)
            file.seek(0)
            hand_over(file, len(export.written))
            if export.written:
                _record_as_delivered(delivery, chosen, set(export.written), seen, job)
        finally:
            with suppress(Error, OSError):  # As after a kill, the next delivery then does it.
                _drop_unrecorded(domain)
    return DeliveryReport(export, delivery if export.written else None, uncollected)


def _delivery_in(path: Path, domain: Domain) -> Delivery | None:
    """Return the domain's delivery that this file is. Refuse another domain's."""
    if not path.is_file():
        return None
    same_size = Delivery.objects.filter(number__isnull=False, size=path.stat().st_size)
    if not same_size.exists():
        return None
    with path.open("rb") as file:
        same = same_size.filter(sha256=hashlib.file_digest(file, "sha256").hexdigest())
    own = same.filter(domain=domain).last()
    if not own and (other := same.first()):
        raise KeycoError(
            Message(
                "{path} is a delivery of {slug}: give each domain its own file",
                path=str(path),
                slug=other.domain.slug,
            )
        )
    return own


def _mark_undelivered(delivery: Delivery) -> None:
    """Do this before its file is replaced, so that no kill, filter or refusal loses a record."""
    domain = delivery.domain
    with locked(domain):
        for batch in batches(find_records(domain, Search(delivery=delivery.number))):
            ChangedRecord.objects.filter(record__in=among(batch)).update(undelivered=True)


def _drop_unrecorded(domain: Domain) -> None:
    with locked(domain):
        domain.deliveries.filter(number=None).delete()


def _begin(
    domain: Domain, options: DeliveryOptions, pks: list[int]
) -> tuple[Delivery, dict[str, int]]:
    """List its records before they are read, so that deleting one erases this file too.

    Return their rows' ids as well, by identifier.
    """
    with locked(domain):
        _drop_unrecorded(domain)
        delivery = domain.deliveries.create(format=options.format, extension=options.extension)
        rows = ChangedRecord.objects.values_list("record__identifier", "record")
        chosen = dict(row for batch in batches(pks) for row in rows.filter(record__in=among(batch)))
        members = ((delivery.pk, identifier) for identifier in chosen)
        insert_rows(DeliveredRecord, ["delivery_id", "identifier"], members)
    return delivery, chosen


def _store_file(delivery: Delivery, file: IO[bytes]) -> None:
    delivery.size = file.seek(0, os.SEEK_END)
    require_room(delivery.size)
    file.seek(0)
    digest, transactions = hashlib.sha256(), ShortTransactions(delivery.domain)
    while data := file.read(PART_BYTES):
        digest.update(data)
        packed = zlib.compress(data, level=1)
        with transactions.begin():
            if Delivery.objects.filter(pk=delivery.pk, erased=False).exists():
                delivery.parts.create(data=packed)
    delivery.sha256 = digest.hexdigest()


def _record_as_delivered(
    delivery: Delivery, chosen: dict[str, int], written: set[str], seen: datetime, job: Job | None
) -> None:
    """Number it, and mark the `written` records as delivered, unless changed since `seen`."""
    domain = delivery.domain
    with locked(domain):
        for batch in batches(chosen[identifier] for identifier in written):
            unchanged = ChangedRecord.objects.filter(record__in=among(batch), changed_at__lte=seen)
            unchanged.update(undelivered=False)
        for left_out in batches(chosen.keys() - written):
            delivery.records.filter(identifier__in=among(left_out)).delete()
        delivery.number = domain.deliveries.aggregate(last=Max("number", default=0))["last"] + 1
        delivery.made_at, delivery.count, delivery.job = timezone.now(), len(written), job
        delivery.username = job.user.get_username() if job and job.user else ""
        fields = ["number", "made_at", "count", "job", "username", "size", "sha256"]
        delivery.save(update_fields=fields)


def deliveries_of(domain: Domain) -> QuerySet[Delivery]:
    """Return those that were recorded, newest first."""
    return domain.deliveries.filter(number__isnull=False).order_by("-number")


def read_delivery(delivery: Delivery) -> Iterator[bytes]:
    """Yield its file, byte for byte as it was first given."""
    for pk in list(delivery.parts.values_list("pk", flat=True)):
        yield zlib.decompress(DeliveryPart.objects.get(pk=pk).data)
