"""What whoever opens a record is told about its place in the team's work."""

from dataclasses import dataclass

from indexer.models import Assignment, SendBack, StoredRecord, TraineeReview
from indexer.services.records.queued import waiting_review
from indexer.services.review.choices import Choice, accepted, choices_of
from indexer.services.review.sending_back import reasons_for
from indexer.services.review.trainees import is_outdated


@dataclass(frozen=True, slots=True)
class Notices:
    send_backs: list[SendBack]
    assignment: Assignment | None
    referrers_choices: list[Choice]
    """What the colleague who referred it has chosen so far."""
    waiting: TraineeReview | None
    outdated: bool
    """The record has changed since the review that waits."""


def notices_of(record: StoredRecord) -> Notices:
    assignment = Assignment.objects.live().filter(record=record).select_related("user").first()
    waiting, draft = waiting_review(record), None
    if assignment and assignment.referred:
        draft = record.drafts.filter(user__username=assignment.assigned_by, edited=True).first()
    return Notices(
        reasons_for(record),
        assignment,
        accepted(choices_of(draft)) if draft else [],
        waiting,
        bool(waiting and is_outdated(waiting, record)),
    )
