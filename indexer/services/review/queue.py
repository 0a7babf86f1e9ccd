"""A domain's queue in its order, and which record an indexer gets next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from indexer.models import (
    Assignment,
    Claim,
    Domain,
    Draft,
    RecordStatus,
    SentBackRecord,
    Skip,
    StoredRecord,
    TraineeReview,
)
from indexer.services.records.queued import needs_review
from indexer.services.review.claims import claim, live_claims
from indexer.services.suggestions.live_encoders import embed_in_background

Ids = QuerySet[Any, int]
"""Ids of records, in order. Whatever their table, `record` names the id."""

_RECORD = OuterRef("record")


class Order(models.TextChoices):
    ARRIVAL = "arrival", _("By arrival")
    DOUBT = "doubt", _("Most doubtful first")


def pending(domain: Domain) -> QuerySet[StoredRecord]:
    return domain.records.filter(status=RecordStatus.PENDING)


def _parts(domain: Domain, order: Order) -> list[Ids]:
    """Return the pending records, then those sent back, which so never hold up new ones."""
    doubt = [F("expected_f1").asc(nulls_last=True)] if order == Order.DOUBT else []
    new = pending(domain).annotate(record=F("pk")).order_by(*doubt, "id")
    old = SentBackRecord.objects.unreviewed().filter(domain=domain).order_by("record").distinct()
    waiting = TraineeReview.objects.waiting().filter(domain=domain).values("record")
    return [ids.exclude(record__in=waiting).values_list("record", flat=True) for ids in (new, old)]


@dataclass(frozen=True, slots=True)
class Listing:
    """The queue, for a `Paginator`: with who holds each record, and what the user did with it."""

    domain: Domain
    user: User
    order: Order
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, page: slice) -> list[StoredRecord]:
        new, old = _parts(self.domain, self.order)
        ids = list(new[page])
        if missing := page.stop - page.start - len(ids):
            start = 0 if ids else page.start - new.count()
            ids += old[max(start, 0) :][:missing]
        return described(ids, self.user)


def described(ids: Sequence[int], user: User) -> list[StoredRecord]:
    """Return these records in order, with all that a list of the queue says about each."""
    own = OuterRef("pk")
    records = StoredRecord.objects.defer("folded").prefetch_related("stored_suggestions")
    sendings = SentBackRecord.objects.unreviewed().filter(record=own).order_by("pk")
    found = records.annotate(
        holder=Subquery(live_claims().filter(record=own).values("user__username")),
        assignee=Subquery(Assignment.objects.live().filter(record=own).values("user__username")),
        reason=Subquery(sendings.values("send_back__reason")[:1]),
        drafted=Exists(Draft.objects.filter(record=own, user=user, edited=True)),
        skipped=Exists(Skip.objects.filter(record=own, user=user)),
    ).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def skipped_by(domain: Domain, user: User) -> Ids:
    """Return the records of the queue that the user has put off, in that order."""
    record = StoredRecord.objects.filter(needs_review(), pk=_RECORD, domain=domain)
    waiting = TraineeReview.objects.waiting().filter(record=_RECORD)
    skips = Skip.objects.filter(Exists(record), ~Exists(waiting), user=user)
    return skips.order_by("id").values_list("record", flat=True)


def hand_out(domain: Domain, user: User, order: Order, *, skipped_too: bool) -> int | None:
    """Claim the user's next record and return its id."""
    for candidates in _candidates(domain, user, order, skipped_too):
        # A lost race hides that record from the next try.
        while record := candidates.first():
            if claim(record, user):
                return record
    return None


def prepare_next(domain: Domain, user: User, order: Order, current: StoredRecord) -> None:
    """While the user works on a record, have the domain's encoder read the next one."""
    if domain.encoder:
        every = _candidates(domain, user, order, skipped_too=False)
        following = (each.exclude(record=current.pk).first() for each in every)
        pk = next(filter(None, following), None)
        if record := domain.records.filter(pk=pk).defer("folded").first():
            embed_in_background(domain, record.as_value())


def _candidates(domain: Domain, user: User, order: Order, skipped_too: bool) -> Iterator[Ids]:
    """Yield the records that the user holds, then the free ones, then those put off."""
    taken = live_claims().exclude(user=user).values("record")
    parts = [ids.exclude(record__in=taken) for ids in _parts(domain, order)]
    if held := list(live_claims().filter(user=user).values_list("record", flat=True)):
        yield from (ids.filter(record__in=held) for ids in parts)
    skipped = Skip.objects.filter(user=user).values("record")
    yield from (ids.exclude(record__in=skipped) for ids in parts)
    if skipped_too:
        yield skipped_by(domain, user).exclude(record__in=taken)


@transaction.atomic
def skip(record: StoredRecord, user: User) -> None:
    """Leave a record to the others, and put it last in the user's queue. The draft stays."""
    Claim.objects.filter(record=record, user=user).delete()
    Skip.objects.filter(record=record, user=user).delete()
    Skip.objects.get_or_create(record=record, user=user)
