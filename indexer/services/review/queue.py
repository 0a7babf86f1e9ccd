"""A domain's queue in its order, and which record an indexer gets next."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from indexer.models import (
    Assignment,
    Claim,
    Domain,
    Draft,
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


def _parts(domain: Domain, order: Order) -> list[Ids]:
    """Return the pending records, then those sent back, which so never hold up new ones."""
    doubt = [F("expected_f1").asc(nulls_last=True)] if order == Order.DOUBT else []
    new = domain.records.pending().annotate(record=F("pk")).order_by(*doubt, "id")
    old = SentBackRecord.objects.unreviewed().filter(domain=domain).order_by("record").distinct()
    waiting = TraineeReview.objects.waiting().filter(domain=domain).values("record")
    return [ids.exclude(record__in=waiting).values_list("record", flat=True) for ids in (new, old)]


def _ids_at(domain: Domain, order: Order, places: Sequence[int]) -> list[int]:
    if not places:
        return []
    new, old = _parts(domain, order)
    ids = list(new[places[0] :][: len(places)])
    if missing := len(places) - len(ids):
        start = 0 if ids else max(places[0] - new.count(), 0)
        ids += old[start:][:missing]
    return ids


def listing(domain: Domain, user: User, order: Order, places: Sequence[int]) -> list[StoredRecord]:
    """Return the records at a run of places, with who has each and what the user did with it."""
    ids = _ids_at(domain, order, places)
    own = OuterRef("pk")
    records = StoredRecord.objects.defer("folded").prefetch_related("stored_suggestions")
    sent_back = SentBackRecord.objects.unreviewed().filter(domain=domain, record=own).order_by("pk")
    found = records.annotate(
        holder=Subquery(live_claims().filter(record=own).values("user__username")),
        assignee=Subquery(Assignment.objects.live().filter(record=own).values("user__username")),
        reason=Subquery(sent_back.values("send_back__reason")[:1]),
        drafted=Exists(Draft.objects.filter(record=own, user=user, edited=True)),
        skipped=Exists(Skip.objects.filter(record=own, user=user)),
    ).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def skipped_by(domain: Domain, user: User) -> Ids:
    """Return the records of the queue that the user has put off, in that order."""
    record = StoredRecord.objects.filter(needs_review(), pk=_RECORD, domain=domain)
    waiting = TraineeReview.objects.waiting().filter(domain=domain, record=_RECORD)
    skips = Skip.objects.filter(Exists(record), ~Exists(waiting), user=user)
    return skips.order_by("id").values_list("record", flat=True)


@transaction.atomic
def hand_out(domain: Domain, user: User, order: Order, *, skipped_too: bool) -> int | None:
    """Claim the user's next record and return its id.

    On SQLite the transaction rules out a race, whose loser would wait for another turn to write.
    """
    for candidates in _candidates(domain, user, order, skipped_too):
        # On PostgreSQL, a lost race hides that record from the next try.
        while record := candidates.first():
            if claim(record, user):
                return record
    return None


def prepare_next(domain: Domain, user: User, order: Order, current: StoredRecord) -> None:
    """While the user works on a record, have the domain's encoder read the next one."""
    if domain.encoder:
        every = _candidates(domain, user, order, skipped_too=False)
        following = (each.exclude(record=current.pk).first() for each in every)
        pk = next(filter(None, following), 0)
        if record := domain.records.filter(pk=pk).defer("folded").first():
            embed_in_background(domain, record.as_value())


def _candidates(domain: Domain, user: User, order: Order, skipped_too: bool) -> Iterator[Ids]:
    """Yield the records referred to the user, those assigned, the free ones, and those put off.

    Among the assigned and the free ones, those that the user holds come first.
    """
    taken = live_claims().exclude(user=user).values("record")
    skipped = Skip.objects.filter(user=user).values("record")
    held = list(live_claims().filter(user=user).values_list("record", flat=True))
    parts = [ids.exclude(record__in=taken) for ids in _parts(domain, order)]

    def held_first(condition: Q) -> Iterator[Ids]:
        if held:
            yield from (ids.filter(condition, record__in=held) for ids in parts)
        yield from (ids.filter(condition).exclude(record__in=skipped) for ids in parts)

    if (own := domain.assignments.filter(user=user)).exists():
        referred = own.filter(referred=True).order_by("assigned_at")
        yield (
            referred.exclude(record__in=taken)
            .exclude(record__in=skipped)
            .values_list("record", flat=True)
        )
        yield from held_first(Q(Exists(Assignment.objects.filter(record=_RECORD, user=user))))
    # The same as `live`, without a look at the user for each of a long run of assigned records.
    deactivated = User.objects.filter(
        Exists(domain.assignments.filter(user=OuterRef("pk"))), is_active=False
    )
    assignment = Assignment.objects.filter(record=_RECORD).exclude(user__in=list(deactivated))
    yield from held_first(Q(~Exists(assignment)))
    if skipped_too:
        others = Exists(assignment.exclude(user=user))
        yield skipped_by(domain, user).filter(~others).exclude(record__in=taken)


@transaction.atomic
def skip(record: StoredRecord, user: User) -> None:
    """Let go of a record, and put it last in the user's queue. The draft stays."""
    Claim.objects.filter(record=record, user=user).delete()
    Skip.objects.filter(record=record, user=user).delete()
    Skip.objects.get_or_create(record=record, user=user)
