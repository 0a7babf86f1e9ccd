"""Referring a record to a colleague, and the answer: the record's next review."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from indexer.models import Domain, Draft, Referral, Review, Role, StoredRecord, TraineeReview
from indexer.services.accounts.access import members_of, role_in
from indexer.services.db.locking import locked
from indexer.services.records.queued import is_open, waiting_review
from indexer.services.review import trainees
from indexer.services.review.assigning import check_member
from indexer.services.review.choices import accepted, as_history, check_current, choices_of
from indexer.services.review.holds import clear_holds
from indexer.services.review.sending_back import send_back
from keyco.errors import KeycoError
from keyco.messages import Message


def colleagues_for(record: StoredRecord, user: User, waiting: TraineeReview | None) -> list[User]:
    """Return to whom the user can refer a record. No trainee is given another's review."""
    others = members_of(record.domain).exclude(pk=user.pk)
    if waiting is None:
        return list(others)
    unable = record.domain.memberships.filter(role=Role.TRAINEE, user__is_superuser=False)
    return list(others.exclude(pk__in=unable.exclude(user=waiting.user_id).values("user")))


def refer(draft: Draft, colleague: User, note: str) -> None:
    """Pass a draft's record to a colleague, who is handed it next. The draft stays.

    A record outside the queue is sent back to it. A review that awaits approval and is referred to
    its author becomes their draft again.
    """
    record, domain, username = draft.record, draft.record.domain, draft.user.get_username()
    with locked(domain):
        check_member(colleague, domain)
        check_current(draft)
        if waiting := waiting_review(record):
            if not all(
                trainees.may_open(waiting, each, role_in(each, domain))
                for each in (draft.user, colleague)
            ):
                raise KeycoError(trainees.awaiting_message(waiting))
            if waiting.user_id == colleague.pk:
                trainees.take_back(waiting, colleague)
        if not is_open(record):
            send_back(domain, [record.pk], username, Message("For a second opinion"))
        clear_holds(record)
        domain.assignments.create(
            record=record, user=colleague, assigned_by=username, referred=True, note=note
        )
        record.referrals.filter(user=draft.user).delete()
        chosen = as_history(accepted(choices_of(draft)))
        record.referrals.create(user=draft.user, note=note, chosen=chosen)


def answers_for(domain: Domain, user: User) -> QuerySet[Referral]:
    """Return the user's referrals whose answer by someone else is unread, oldest first."""
    answered = user.referrals.filter(dismissed=False, answer__domain=domain)
    return answered.exclude(answer__user=user).order_by("answer")


def dismiss_answer(answer: Review, user: User) -> None:
    answer.answered.filter(user=user).update(dismissed=True)
