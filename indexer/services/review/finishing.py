"""Finishing a review, which makes it training data."""

from django.utils.translation import gettext as _

from indexer.models import Draft, Review
from indexer.services.accounts.access import role_in
from indexer.services.db.locking import locked
from indexer.services.records.queued import sent_back_rows, waiting_review
from indexer.services.records.writing import set_indexing
from indexer.services.review.approving import record_approval
from indexer.services.review.choices import (
    as_history,
    check_current,
    check_room,
    choices_of,
    current_choices,
    entry_key,
    final_choices,
    verdicts,
)
from indexer.services.review.holds import clear_holds
from indexer.services.review.trainees import needs_approval
from indexer.services.suggestions.training import train_if_grown
from indexer.services.vocabulary.choosing import check_choosable, resolve
from indexer.services.vocabulary.indexing import as_reviewed, uses_of
from keyco.errors import KeycoError


def finish(draft: Draft, *, approving: bool = False) -> Review | None:
    """Turn a draft into the record's indexing, and take the record out of the queue.

    `approving` says that its indexer was shown the trainee's review that waits, if there is one.
    A draft that would change nothing makes no review, unless it approves one or the record was
    sent back. One that is finished twice counts once. If the domain has grown, a job trains it
    again.
    """
    record, draft_id = draft.record, draft.pk
    with locked(record.domain):
        if review := Review.objects.filter(draft_id=draft_id).first():
            return review
        check_current(draft)
        waiting = waiting_review(record) if approving else None
        if needs_approval(waiting, draft.user, role_in(draft.user, record.domain)):
            raise KeycoError(_("Your reviews need someone else’s approval."))
        if (review := _apply(draft, confirming=bool(waiting))) is None:
            # It stays, so that the same request gets the same answer.
            Draft.objects.filter(pk=draft_id).update(edited=False)
            return None
        review.ended_assignment = clear_holds(record)
        review.save()
        Draft.objects.filter(pk=draft_id).delete()
        if waiting:
            record_approval(waiting, review)
        sent_back_rows(record).update(review=review)
        record.referrals.filter(answer=None).update(answer=review)
    train_if_grown(record.domain)
    return review


def _apply(draft: Draft, *, confirming: bool) -> Review | None:
    """Give the record the draft's keyphrases, and return the review of that, unsaved."""
    record, choices, kept = draft.record, choices_of(draft), final_choices(draft)
    previous, uses_before = current_choices(record), uses_of([record.pk])[record.pk]
    check_room(kept, previous)
    rows = resolve(record.domain, [choice.as_keyphrase() for choice in kept], proposed=True)
    carried = {choice.keyphrase for choice in previous}
    for row in rows:
        if row.pk not in carried:
            check_choosable(record.domain, row)
    if as_reviewed(uses_before, rows) != uses_before:
        uses_after = set_indexing(record, rows)
    elif confirming or sent_back_rows(record).exists():
        uses_after = uses_before
    else:
        return None
    by_key = verdicts(choices)
    shown = {entry_key(entry): entry for entry in draft.shown}
    for key, entry in shown.items():
        entry.pop("listed", None)
        entry["verdict"] = by_key.get(key, "")
    return Review(
        record=record,
        user=draft.user,
        username=draft.user.get_username(),
        draft_id=draft.pk,
        seconds=draft.seconds_spent(),
        method=draft.method,
        shown=list(shown.values()),
        chosen=[
            {
                "label": str(row),
                "keyphrase": row.pk,
                "suggested": bool(choice.keys & shown.keys()),
                "replaces": choice.replaces,
            }
            for row, choice in dict(zip(rows, kept, strict=True)).items()
        ],
        previous=as_history(previous),
        uses_after=uses_after,
        uses_before=uses_before,
    )
