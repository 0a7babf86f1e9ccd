"""Taking a review back."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from indexer.models import Domain, Draft, KeyphraseStatus, Review, Role, StoredKeyphrase
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import locked
from indexer.services.review.choices import Choice, as_history, current_choices, from_history
from indexer.services.review.drafts import set_choices
from indexer.services.review.finishing import index_record
from indexer.services.vocabulary.keyphrases import find, vocabulary_of
from keyco.errors import KeycoError


def may_undo(review: Review, user: User, role: Role) -> bool:
    return review.user_id == user.pk or role == Role.MANAGER


def can_undo(review: Review) -> bool:
    """Say whether the record's keyphrases are still this review's work."""
    record = review.record
    if Review.objects.standing_in(record.domain).filter(record=record).last() != review:
        return False
    current = {choice.keyphrase for choice in current_choices(record)}
    rows = (
        choice.keyphrase if choice.keyphrase in current else _merged_into(record.domain, choice)
        for choice in from_history(review.chosen)
    )
    return set(rows) == current


def _merged_into(domain: Domain, choice: Choice) -> int | None:
    row = find(domain, choice.as_keyphrase())
    return row.pk if row else None


def undo(review: Review, user: User) -> None:
    """Put the record back as it was, and hand the review's choices to the user as a draft."""
    record = review.record
    with locked(record.domain):
        if Review.objects.filter(undoes=review).exists():
            return
        if not can_undo(review):
            raise KeycoError(_("This record has changed since that review. Reopen it instead."))
        taken_back = current_choices(record)
        rows = index_record(record, from_history(review.previous))
        _withdraw_proposals(record.domain, taken_back)
        Review.objects.create(
            record=record,
            user=user,
            username=user.get_username(),
            undoes=review,
            chosen=as_history(Choice(str(row), row.pk) for row in rows),
            previous=as_history(taken_back),
        )
        _restore_draft(review, user, taken_back)


def _withdraw_proposals(domain: Domain, choices: Sequence[Choice]) -> None:
    """Delete the proposals that no record carries any more, or a typo would outlive its undo."""
    unused = domain.keyphrases.filter(
        pk__in=[choice.keyphrase for choice in choices], status=KeyphraseStatus.PROPOSED
    ).exclude(pk__in=vocabulary_of(domain))
    if ids := list(unused.values_list("pk", flat=True)):
        StoredKeyphrase.objects.filter(pk__in=ids).delete()
        log_changes(domain, keyphrases=ids)


def _restore_draft(review: Review, user: User, taken_back: Sequence[Choice]) -> None:
    record = review.record
    # Later work of the user's on this record is worth more. It now shows as a stale edit.
    if record.drafts.filter(user=user, edited=True).exists():
        return
    record.drafts.filter(user=user).delete()
    kept = record.domain.keyphrases.filter(pk__in=[choice.keyphrase for choice in taken_back])
    ids = set(kept.values_list("pk", flat=True))
    choices = [each if each.keyphrase in ids else Choice(each.label) for each in taken_back]
    choices += [
        Choice(entry["label"], entry["keyphrase"], "rejected")
        for entry in review.shown
        if entry["verdict"] == "rejected"
    ]
    draft = Draft(record=record, user=user, version=record.version, seconds=review.seconds)
    set_choices(draft, choices)
