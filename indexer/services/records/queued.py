"""Which records are in the queue, and which of them someone has in hand.

The queue holds the pending records and those that were sent back, unless they await approval.
"""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import Combinable
from django.utils import timezone

from indexer.models import (
    Assignment,
    Claim,
    Domain,
    Draft,
    RecordStatus,
    SentBackRecord,
    StoredRecord,
    TraineeReview,
)


def _of_record() -> Q:
    """Select the outer record's rows. It names the domain, with which their indexes begin."""
    return Q(domain=OuterRef("domain"), record=OuterRef("pk"))


def needs_review() -> Q:
    """Select the records that are pending or sent back, even if they await approval."""
    sent_back = SentBackRecord.objects.unreviewed().filter(_of_record())
    return Q(status=RecordStatus.PENDING) | Q(Exists(sent_back))


def awaits_approval() -> Q:
    return Q(Exists(TraineeReview.objects.waiting().filter(_of_record())))


def open_for_review() -> Q:
    """Select the records that are in the queue or await approval."""
    return needs_review() | awaits_approval()


def waiting_review(record: StoredRecord) -> TraineeReview | None:
    return record.trainee_reviews.filter(domain=record.domain_id, approval=None).first()


def sent_back_rows(record: StoredRecord) -> QuerySet[SentBackRecord]:
    return record.sent_back.filter(domain=record.domain_id, review=None)


def in_hand() -> Q:
    """Select the records that are claimed, drafted, referred, assigned or awaiting approval."""
    record = OuterRef("pk")
    return (
        Q(Exists(Claim.objects.filter(record=record, expires_at__gt=timezone.now())))
        | Q(Exists(Draft.objects.filter(record=record, edited=True)))
        | Q(Exists(Assignment.objects.live().filter(record=record)))
        | awaits_approval()
    )


def is_open(record: StoredRecord) -> bool:
    if record.status == RecordStatus.PENDING:
        return True
    return StoredRecord.objects.filter(open_for_review(), pk=record.pk).exists()


def queue_length_of_each() -> Combinable:
    """Count the queue of each domain in the outer query."""
    domain = OuterRef("pk")
    pending = StoredRecord.objects.filter(domain=domain, status=RecordStatus.PENDING)
    sent_back = SentBackRecord.objects.unreviewed().filter(domain=domain)
    needed = StoredRecord.objects.filter(needs_review(), pk=OuterRef("record"))
    waiting = TraineeReview.objects.waiting().filter(Exists(needed), domain=domain)
    return _count(pending) + _count(sent_back, "record") - _count(waiting)


def _count(rows: QuerySet[Any], *distinct: str) -> Subquery:
    template = "COUNT(DISTINCT %(expressions)s)" if distinct else "COUNT(*)"
    count = Func(*distinct, template=template, output_field=IntegerField())
    return Subquery(rows.values(count=count))


def queue_length(domain: Domain) -> int:
    lengths = Domain.objects.filter(pk=domain.pk).values_list(queue_length_of_each(), flat=True)
    return lengths.first() or 0


def settle_queue(records: Collection[int]) -> None:
    """Call this after changing these records' status, or what keeps them in the queue.

    A pending record is in the queue as such, and one that has left it is nobody's any more.
    """
    if not records:
        return
    own = StoredRecord.objects.filter(pk=OuterRef("record"))
    pending = own.filter(status=RecordStatus.PENDING)
    SentBackRecord.objects.unreviewed().filter(Exists(pending), record__in=records).delete()
    still_open = own.filter(open_for_review())
    Assignment.objects.filter(~Exists(still_open), record__in=records).delete()
