"""The records whose keyphrases were changed in keyco: what imports mean for them, and their order.

`db.changed_records` marks them.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from django.db.models import QuerySet

from indexer.models import (
    ChangedRecord,
    DecisionKind,
    DeliveredRecord,
    Domain,
)
from indexer.services.db.changed_records import mark_changed
from indexer.services.vocabulary.deriving.uses import Meanings, Use


class Cursor(NamedTuple):
    """A place in the order of changes. Those of one moment are in the order of their records."""

    changed_at: datetime = datetime.fromtimestamp(0, UTC)
    record: int = 0


def changes_after(domain: Domain, cursor: Cursor) -> QuerySet[ChangedRecord]:
    """Return each record's latest change, oldest first. One that changes again moves to the end."""
    rows = domain.changed_records.filter(changed_at__gte=cursor.changed_at)
    later = rows.exclude(changed_at=cursor.changed_at, record__lte=cursor.record)
    return later.order_by("changed_at", "record")


def undelivered(domain: Domain) -> QuerySet[ChangedRecord]:
    return domain.changed_records.filter(undelivered=True)


def mark_redirected(domain: Domain, uses: Mapping[int, Sequence[Use]]) -> None:
    """Mark the records to which a file gives keyphrases that a manager has merged or renamed.

    The import is no change made in keyco, but that decision is, whichever of the two came first.
    """
    standing = domain.decisions.filter(withdrawn_at=None)
    merged = set(standing.filter(kind=DecisionKind.MERGE).values_list("keyphrase", flat=True))
    renames = standing.filter(kind=DecisionKind.RENAME)
    labels = dict(renames.values_list("keyphrase", "keyphrase__label"))
    if not (merged or labels):
        return
    meanings = Meanings(use for each in uses.values() for use in each)

    def is_redirected(use: Use) -> bool:
        ids = {use.chosen, meanings.matched(use)}
        renamed = any(use.spelling not in ("", labels[pk]) for pk in ids & labels.keys())
        return renamed or not merged.isdisjoint(ids)

    mark_changed(domain, [pk for pk, each in uses.items() if any(map(is_redirected, each))])


def mark_restored(domain: Domain, uses: Mapping[int, Sequence[Use]]) -> None:
    """Mark records whose imported keyphrases are taken back, if keyco may have given those out."""
    known = ChangedRecord.objects.filter(record__in=uses).values_list("record", flat=True)
    mark_changed(domain, list(known))
    mark_redirected(domain, uses)


def awaiting_correction(domain: Domain, records: Collection[int]) -> set[int]:
    """Return those that a delivery holds with keyphrases that they no longer have."""
    rows = ChangedRecord.objects.filter(record__in=records, undelivered=True)
    pks = dict(rows.values_list("record__identifier", "record"))
    held = DeliveredRecord.objects.filter(identifier__in=pks)
    found = held.values_list("identifier", "delivery__domain")
    return {pks[identifier] for identifier, of in found if of == domain.pk}
