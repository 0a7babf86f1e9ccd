"""Marking the records whose keyphrases were changed in keyco, so that the catalogue gets them."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

from indexer.models import ChangedRecord, Domain
from indexer.services.db.bulk import among, batches, insert_rows


def mark_changed(domain: Domain, records: Collection[int]) -> None:
    """Make these records undelivered. Call this inside the `locking.locked` that changes them.

    Each call takes a later time than the one before, whatever the clock says. Under the lock that
    is the order of the commits too, so no change ever appears behind a time that a reader has seen.
    """
    if not records:
        return
    now = timezone.now()
    if last := last_change(domain):
        now = max(now, last + timedelta(microseconds=1))
    Domain.objects.filter(pk=domain.pk).update(changed_at=now)
    stamp = connection.ops.adapt_datetimefield_value(now)
    for batch in batches(sorted(set(records))):
        rows = ChangedRecord.objects.filter(record__in=among(batch))
        known = set(rows.values_list("record", flat=True))
        if known:
            rows.update(changed_at=now, undelivered=True)
        insert_rows(
            ChangedRecord,
            ["record_id", "domain_id", "first_changed_at", "changed_at"],
            [(pk, domain.pk, stamp, stamp) for pk in batch if pk not in known],
        )


def last_change(domain: Domain) -> datetime | None:
    """Return the time of the latest change that is committed. Any other will have a later one."""
    return Domain.objects.filter(pk=domain.pk).values_list("changed_at", flat=True).first()
