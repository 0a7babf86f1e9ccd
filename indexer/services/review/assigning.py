"""Keeping records for one member: assigning them, and releasing them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from indexer.models import Assignment, Domain, Skip, StoredRecord
from indexer.services.accounts.access import role_in
from indexer.services.db.bulk import among, batches, insert_rows
from indexer.services.db.locking import ShortTransactions, locked
from indexer.services.records.queued import (
    awaits_approval,
    in_hand,
    needs_review,
)
from indexer.services.records.reading import of_domain
from indexer.services.review.sending_back import send_back
from keyco.errors import KeycoError
from keyco.messages import Message


@dataclass(frozen=True, slots=True)
class Assigned:
    records: int
    sent_back: int
    """How many of them were not in the queue before."""


def assign(
    domain: Domain, records: Iterable[int], user: User, username: str, *, sending_back: bool
) -> Assigned:
    """Keep records of the queue for a member, in the name of `username`.

    The others are passed over, unless `sending_back`. So are those that await approval, and those
    that a colleague has referred, whose note would be lost.
    """
    ids, sent_back, count = sorted(set(records)), 0, 0
    if sending_back:
        outside = StoredRecord.objects.exclude(needs_review()).exclude(awaits_approval())
        old = [pk for batch in batches(ids) for pk in of_domain(domain, outside, batch)]
        # The reason names nobody: it outlasts a release, or an assignment to someone else.
        sent_back = send_back(domain, old, username, Message("For a new review"))
    referred = Assignment.objects.live().filter(record=OuterRef("pk"), referred=True)
    queued = StoredRecord.objects.filter(needs_review(), ~awaits_approval(), ~Exists(referred))
    transactions = ShortTransactions(domain)
    for batch in batches(ids):
        with transactions.begin():
            check_member(user, domain)
            found = of_domain(domain, queued, batch)
            Assignment.objects.filter(record__in=among(found)).delete()
            Skip.objects.filter(record__in=among(found), user=user).delete()
            rows = [(pk, domain.pk, user.pk, username) for pk in found]
            insert_rows(Assignment, ["record_id", "domain_id", "user_id", "assigned_by"], rows)
            count += len(found)
    return Assigned(count, sent_back)


def check_member(user: User, domain: Domain) -> None:
    if role_in(user, domain) is None:
        raise KeycoError(_("%(name)s is not a member of this domain.") % {"name": user})


def keep_for(record: StoredRecord, user: User) -> None:
    """Assign a record of the queue to the user, unless somebody has it in hand."""
    with locked(record.domain):
        free = StoredRecord.objects.filter(needs_review(), ~in_hand(), pk=record.pk)
        if free.exists():
            own = {"domain": record.domain, "user": user, "assigned_by": user.get_username()}
            Assignment.objects.update_or_create(record=record, defaults=own)


def release(domain: Domain, user: User, record: int | None = None) -> int:
    """Give a member's records, or one of them, back to everybody. Return their number."""
    assignments = domain.assignments.filter(user=user)
    with locked(domain):
        return (assignments if record is None else assignments.filter(record=record)).delete()[0]


def assigned_to(domain: Domain, user: User) -> QuerySet[Assignment]:
    return domain.assignments.filter(user=user).order_by("-referred", "record")


def assignees(domain: Domain) -> list[tuple[User, int]]:
    """Return each member who has records, with their number."""
    counts = dict(domain.assignments.values_list("user").annotate(count=Count("*")))
    users = User.objects.filter(pk__in=counts, is_active=True).order_by("username")
    return [(user, counts[user.pk]) for user in users]
