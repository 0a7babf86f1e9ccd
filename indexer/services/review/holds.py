"""What ties a record to members as it passes from hand to hand: its claim, assignment and skips."""

from datetime import datetime
from typing import TypedDict

from django.contrib.auth.models import User

from indexer.models import Assignment, Claim, Role, Skip, StoredRecord
from indexer.services.accounts.access import role_in
from indexer.services.records.queued import is_open, waiting_review


class EndedAssignment(TypedDict):
    """An `Assignment` as the review that ended it keeps it."""

    user: int
    assigned_by: str
    assigned_at: str
    referred: bool
    note: str


def clear_holds(record: StoredRecord) -> EndedAssignment | None:
    """Leave a record claimed by, assigned to and skipped by nobody. Return its assignment."""
    for held in (Claim, Skip):
        held.objects.filter(record=record).delete()
    if (row := Assignment.objects.filter(record=record).first()) is None:
        return None
    row.delete()
    return {
        "user": row.user_id,
        "assigned_by": row.assigned_by,
        "assigned_at": row.assigned_at.isoformat(),
        "referred": row.referred,
        "note": row.note,
    }


def restore_assignment(record: StoredRecord, ended: EndedAssignment | None) -> None:
    """Assign a record as it was before a review that is taken back, if that can still hold.

    A later assignment stays, and so does a trainee's later review, which would have ended this one.
    """
    if ended is None or not is_open(record):
        return
    member = User.objects.filter(pk=ended["user"]).first()
    if not (member and (role := role_in(member, record.domain))):
        return
    assigned_at, waiting = datetime.fromisoformat(ended["assigned_at"]), waiting_review(record)
    if waiting and (role == Role.TRAINEE or waiting.finished_at > assigned_at):
        return
    fields = {**ended, "user": member, "assigned_at": assigned_at, "domain": record.domain}
    Assignment.objects.get_or_create(record=record, defaults=fields)
