"""Approving trainees' reviews: which comes next, what was changed, and the undo."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef

from indexer.models import Assignment, Domain, Review, Skip, TraineeReview
from indexer.services.records.contents import raise_versions
from indexer.services.records.queued import waiting_review
from indexer.services.review.choices import Choice, accepted, choices_of, refreshed
from indexer.services.review.claims import claim, live_claims
from indexer.services.review.holds import clear_holds
from indexer.services.review.trainees import awaiting_message
from keyco.errors import KeycoError


@transaction.atomic
def hand_out_approval(domain: Domain, user: User, *, skipped_too: bool) -> int | None:
    """Claim the user's next record to approve, and return its id.

    Those that were referred to the user come first, then those that have waited longest.
    """
    own = OuterRef("record")
    waiting = TraineeReview.objects.waiting().filter(domain=domain).exclude(user=user)
    free = waiting.filter(
        ~Exists(live_claims().filter(record=own).exclude(user=user)),
        ~Exists(Assignment.objects.live().filter(record=own).exclude(user=user)),
    ).annotate(
        skipped=Exists(Skip.objects.filter(record=own, user=user)),
        referred=Exists(Assignment.objects.filter(record=own, user=user)),
    )
    candidates = free if skipped_too else free.filter(skipped=False)
    in_order = candidates.order_by("skipped", "-referred", "id").values_list("record", flat=True)
    # On PostgreSQL, a lost race hides that record from the next try.
    while record := in_order.first():
        if claim(record, user):
            return record
    return None


def record_approval(waiting: TraineeReview, review: Review) -> None:
    """Tie a trainee's review to its approver's, and note how they differ. A merge is no change."""
    own = accepted(refreshed(review.record.domain, choices_of(waiting)))
    final = [Choice(each["label"], each["keyphrase"]) for each in review.chosen]
    waiting.approval, waiting.changes = review, _changes(own, final)
    waiting.save(update_fields=["approval", "changes"])


def _changes(before: Sequence[Choice], after: Sequence[Choice]) -> list[tuple[str, str]]:
    old, new = ({choice.key for choice in side} for side in (before, after))
    return [
        *((each.label, "kept" if each.key in old else "added") for each in after),
        *((each.label, "removed") for each in before if each.key not in new),
    ]


def withdraw_approval(review: Review) -> None:
    """Let what a review approved wait again, as that review is undone."""
    if not review.approved.exists():
        return
    if other := waiting_review(review.record):
        raise KeycoError(awaiting_message(other))
    review.approved.update(approval=None, changes=[])
    clear_holds(review.record)
    raise_versions([review.record_id])
    review.record.refresh_from_db(fields=["version"])
