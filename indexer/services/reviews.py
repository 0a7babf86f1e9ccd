"""Finishing a review, which makes it training data, and taking one back."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from indexer.models import Claim, Domain, Draft, Keyphrase, Record, Review, Skip
from indexer.services.changes import log_changes
from indexer.services.choices import Choice, accepted, choice_key, verdicts
from indexer.services.drafts import choices_of, current_choices, seconds_spent, set_choices
from indexer.services.keyphrases import find, resolve, vocabulary_of
from indexer.services.locking import locked
from indexer.services.records import set_indexing
from indexer.services.training import train_if_grown
from keyco.errors import KeycoError


class Entry(TypedDict):
    """A keyphrase as a review stores it. The label stands in for an id that is gone."""

    label: str
    keyphrase: int | None


class StaleDraftError(KeycoError):
    """The record changed after its indexer opened it."""


def standing(domain: Domain) -> QuerySet[Review]:
    """Return a domain's reviews that count, oldest first."""
    return Review.objects.standing().filter(record__domain=domain).order_by("id")


def finish(draft: Draft) -> Review:
    """Turn a draft into the record's indexing. A draft that is finished twice counts once."""
    record, draft_id = draft.record, draft.pk
    with locked(record.domain):
        if review := Review.objects.filter(draft_id=draft_id).first():
            return review
        record.refresh_from_db(fields=["status", "version"])
        if draft.stale:
            raise StaleDraftError(_("This record has changed since you opened it."))
        review = _store(draft)
        Draft.objects.filter(pk=draft_id).delete()
        Claim.objects.filter(record=record).delete()
        Skip.objects.filter(record=record).delete()
    train_if_grown(record.domain)
    return review


def _store(draft: Draft) -> Review:
    record, choices = draft.record, choices_of(draft)
    if not (kept := accepted(choices)):
        raise KeycoError(_("Choose at least one keyphrase, or skip this record."))
    previous = current_choices(record)
    rows = _index(record, kept)
    by_key = verdicts(choices)
    shown = {choice_key(entry["label"], entry["keyphrase"]): entry for entry in draft.shown}
    suggested = {
        row: bool(choice.keys & shown.keys()) for row, choice in zip(rows, kept, strict=True)
    }
    return Review.objects.create(
        record=record,
        user=draft.user,
        username=draft.user.get_username(),
        draft_id=draft.pk,
        seconds=seconds_spent(draft),
        method=draft.method,
        shown=[{**entry, "verdict": by_key.get(key, "")} for key, entry in shown.items()],
        chosen=[
            {"label": str(row), "keyphrase": row.pk, "suggested": was}
            for row, was in suggested.items()
        ],
        previous=_entries(previous),
    )


def _index(record: Record, choices: Sequence[Choice]) -> list[Keyphrase]:
    keyphrases = [choice.as_keyphrase() for choice in choices]
    rows = resolve(record.domain, keyphrases, status=Keyphrase.Status.PROPOSED)
    set_indexing(record, rows, status=Record.Status.INDEXED if rows else Record.Status.PENDING)
    return rows


def can_undo(review: Review) -> bool:
    """Say whether the record's keyphrases are still this review's work."""
    record = review.record
    if standing(record.domain).filter(record=record).last() != review:
        return False
    current = {choice.keyphrase for choice in current_choices(record)}
    rows = (
        choice.keyphrase if choice.keyphrase in current else _merged_into(record.domain, choice)
        for choice in _choices(review.chosen)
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
        rows = _index(record, _choices(review.previous))
        _withdraw_proposals(record.domain, taken_back)
        Review.objects.create(
            record=record,
            user=user,
            username=user.get_username(),
            undoes=review,
            chosen=_entries(Choice(str(row), row.pk) for row in rows),
            previous=_entries(taken_back),
        )
        _restore_draft(review, user, taken_back)


def _withdraw_proposals(domain: Domain, choices: Sequence[Choice]) -> None:
    """Delete the proposals that no record carries any more, or a typo would outlive its undo."""
    unused = domain.keyphrases.filter(
        pk__in=[choice.keyphrase for choice in choices], status=Keyphrase.Status.PROPOSED
    ).exclude(pk__in=vocabulary_of(domain))
    if ids := list(unused.values_list("pk", flat=True)):
        Keyphrase.objects.filter(pk__in=ids).delete()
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


def _entries(choices: Iterable[Choice]) -> list[Entry]:
    return [{"label": choice.label, "keyphrase": choice.keyphrase} for choice in choices]


def _choices(entries: Iterable[Entry]) -> list[Choice]:
    return [Choice(entry["label"], entry["keyphrase"]) for entry in entries]
