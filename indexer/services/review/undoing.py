"""Taking a review back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from indexer.models import Draft, Review, Role
from indexer.services.db.locking import locked
from indexer.services.records.queued import settle_queue
from indexer.services.records.writing import replace_uses
from indexer.services.review.approving import withdraw_approval
from indexer.services.review.choices import Choice, as_history, current_choices
from indexer.services.review.drafts import set_choices
from indexer.services.review.holds import restore_assignment
from indexer.services.vocabulary.deriving.uses import Use
from indexer.services.vocabulary.indexing import restorable, shown, uses_of
from keyco.errors import KeycoError


def may_undo(review: Review, user: User, role: Role) -> bool:
    return role == Role.MANAGER or (role == Role.INDEXER and review.user_id == user.pk)


def can_undo(review: Review) -> bool:
    """Say whether the record's keyphrases are still this review's work."""
    record = review.record
    if Review.objects.latest_of(record) != review:
        return False
    return set(shown(_uses(review.uses_after))) == set(shown(uses_of([record.pk])[record.pk]))


def _uses(stored: Iterable[Sequence[Any]]) -> list[Use]:
    return [Use(*fields) for fields in stored]


def undo(review: Review, user: User, *, as_draft: bool = True) -> None:
    """Put the record back as it was. The review's choices return to the user `as_draft`.

    A trainee's review that it approved waits again, and an assignment that it ended holds again.
    """
    record = review.record
    with locked(record.domain):
        if Review.objects.filter(undoes=review).exists():
            return
        if not can_undo(review):
            raise KeycoError(_("This record has changed since that review. Reopen it instead."))
        withdraw_approval(review)
        taken_back = current_choices(record)
        if review.uses_before != review.uses_after:
            replace_uses(record, restorable(_uses(review.uses_before)))
        review.sent_back.update(review=None)
        review.answered.update(answer=None, dismissed=False)
        settle_queue([record.pk])
        restore_assignment(record, review.ended_assignment)
        Review.objects.create(
            record=record,
            user=user,
            username=user.get_username(),
            undoes=review,
            chosen=as_history(current_choices(record)),
            previous=as_history(taken_back),
        )
        if as_draft:
            _restore_draft(review, user, taken_back)


def _restore_draft(review: Review, user: User, taken_back: Sequence[Choice]) -> None:
    record = review.record
    # Later work of the user's on this record is worth more. It now shows as a stale edit.
    if record.drafts.filter(user=user, edited=True).exists():
        return
    record.drafts.filter(user=user).delete()
    reworded = {entry["keyphrase"]: entry.get("replaces", "") for entry in review.chosen}
    choices = [replace(each, replaces=reworded.get(each.keyphrase, "")) for each in taken_back]
    choices += [
        Choice(entry["label"], entry["keyphrase"], "rejected")
        for entry in review.shown
        if entry["verdict"] == "rejected"
    ]
    draft = Draft(record=record, user=user, version=record.version, seconds=review.seconds)
    draft.shown = [{"method": review.method, **entry} for entry in review.shown]
    set_choices(draft, choices)
