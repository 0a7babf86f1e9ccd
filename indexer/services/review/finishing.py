"""Finishing a review, which makes it training data."""

from django.utils.translation import gettext as _

from indexer.models import (
    Assignment,
    Claim,
    Draft,
    Review,
    Skip,
)
from indexer.services.db.locking import locked
from indexer.services.records.writing import set_indexing
from indexer.services.review.choices import (
    accepted,
    as_history,
    check_room,
    choices_of,
    current_choices,
    entry_key,
    verdicts,
)
from indexer.services.suggestions.training import train_if_grown
from indexer.services.vocabulary.choosing import check_choosable, resolve
from indexer.services.vocabulary.indexing import as_reviewed, uses_of
from keyco.errors import KeycoError


class StaleDraftError(KeycoError):
    """The record changed after its indexer opened it."""


def finish(draft: Draft) -> Review | None:
    """Turn a draft into the record's indexing, and take the record out of the queue.

    One that would change nothing makes no review, unless the record was sent back. A draft that is
    finished twice counts once. If the domain has grown, a job trains it again.
    """
    record, draft_id = draft.record, draft.pk
    with locked(record.domain):
        if review := Review.objects.filter(draft_id=draft_id).first():
            return review
        record.refresh_from_db(fields=["status", "version"])
        if draft.stale:
            raise StaleDraftError(_("This record has changed since you opened it."))
        if (review := _store(draft)) is None:
            # It stays, so that the same request gets the same answer.
            Draft.objects.filter(pk=draft_id).update(edited=False)
            return None
        Draft.objects.filter(pk=draft_id).delete()
        record.sent_back.filter(review=None).update(review=review)
        Assignment.objects.filter(record=record).delete()
        Claim.objects.filter(record=record).delete()
        Skip.objects.filter(record=record).delete()
    train_if_grown(record.domain)
    return review


def _store(draft: Draft) -> Review | None:
    record, choices = draft.record, choices_of(draft)
    if not (kept := accepted(choices)):
        raise KeycoError(_("Choose at least one keyphrase, or skip this record."))
    for choice in kept:
        if choice.ambiguous:
            raise KeycoError(_("First say what “%(label)s” means.") % {"label": choice.label})
    previous, uses_before = current_choices(record), uses_of([record.pk])[record.pk]
    check_room(kept, previous)
    rows = resolve(record.domain, [choice.as_keyphrase() for choice in kept], proposed=True)
    carried = {choice.keyphrase for choice in previous}
    for row in rows:
        if row.pk not in carried:
            check_choosable(record.domain, row)
    if as_reviewed(uses_before, rows) != uses_before:
        uses_after = set_indexing(record, rows)
    elif record.sent_back.filter(review=None).exists():
        uses_after = uses_before
    else:
        return None
    by_key = verdicts(choices)
    shown = {entry_key(entry): entry for entry in draft.shown}
    for key, entry in shown.items():
        entry.pop("listed", None)
        entry["verdict"] = by_key.get(key, "")
    return Review.objects.create(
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
