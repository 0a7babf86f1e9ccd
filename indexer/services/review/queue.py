"""The pending records of a domain, and which one an indexer gets next."""

from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from indexer.models import Claim, Domain, Draft, RecordStatus, Skip, StoredRecord
from indexer.services.review.claims import claim, live_claims
from indexer.services.suggestions.live_encoders import embed_in_background


class Order(models.TextChoices):
    ARRIVAL = "arrival", _("By arrival")
    DOUBT = "doubt", _("Most doubtful first")


def pending(domain: Domain, order: Order = Order.ARRIVAL) -> QuerySet[StoredRecord]:
    records = domain.records.filter(status=RecordStatus.PENDING)
    if order == Order.DOUBT:
        return records.order_by(F("expected_f1").asc(nulls_last=True), "id")
    return records.order_by("id")


def listing(domain: Domain, user: User, order: Order) -> QuerySet[StoredRecord]:
    """Return the queue, with who holds each record and what the user did with it."""
    records = pending(domain, order).defer("folded").prefetch_related("stored_suggestions")
    return records.annotate(
        holder=Subquery(live_claims().filter(record=OuterRef("pk")).values("user__username")),
        drafted=Exists(Draft.objects.filter(record=OuterRef("pk"), user=user, edited=True)),
        skipped=Exists(Skip.objects.filter(record=OuterRef("pk"), user=user)),
    )


def hand_out(domain: Domain, user: User, order: Order, *, skipped_too: bool) -> StoredRecord | None:
    """Claim the user's next record and return it."""
    for candidates in _candidates(domain, user, order, skipped_too):
        # A lost race hides that record from the next try.
        while record := candidates.only("id", "domain").first():
            if claim(record, user):
                return record
    return None


def prepare_next(domain: Domain, user: User, order: Order, current: StoredRecord) -> None:
    """While the user works on a record, have the domain's encoder read the next one."""
    if domain.encoder:
        every = _candidates(domain, user, order, skipped_too=False)
        following = (each.exclude(pk=current.pk).defer("folded").first() for each in every)
        if record := next(filter(None, following), None):
            embed_in_background(domain, record.as_value())


def _candidates(
    domain: Domain, user: User, order: Order, skipped_too: bool
) -> Iterator[QuerySet[StoredRecord]]:
    """Yield the records that the user holds, then the free ones, then those put off."""
    taken = live_claims().exclude(user=user).values("record")
    free = pending(domain, order).exclude(pk__in=taken)
    yield free.filter(pk__in=live_claims().filter(user=user).values("record"))
    yield free.exclude(pk__in=Skip.objects.filter(user=user).values("record"))
    if skipped_too:
        yield free.filter(skips__user=user).order_by("skips__id")


@transaction.atomic
def skip(record: StoredRecord, user: User) -> None:
    """Leave a record to the others, and put it last in the user's queue. The draft stays."""
    Claim.objects.filter(record=record, user=user).delete()
    Skip.objects.filter(record=record, user=user).delete()
    Skip.objects.get_or_create(record=record, user=user)
