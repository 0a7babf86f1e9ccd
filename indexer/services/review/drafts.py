"""Drafts: an indexer's choices on a record, saved at each click."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from indexer.models import Draft, RecordStatus, StoredRecord
from indexer.services.review.choices import (
    Choice,
    accepted,
    check_room,
    choices_of,
    current_choices,
    redirected_choices,
    with_choice,
)
from indexer.services.review.claims import claim, release_browsed
from indexer.services.vocabulary.choosing import find_choosable
from indexer.services.vocabulary.names import checked_name
from keyco.suggestions import Suggestion


@transaction.atomic
def open_draft(record: StoredRecord, user: User, method: str, shown: Iterable[Suggestion]) -> Draft:
    """Return the user's draft of a record, noting what it shows, and claim the record if free."""
    drafts = Draft.objects.select_for_update().filter(record=record, user=user)
    # A page left open on an older version must not pass for one that showed this version.
    drafts.filter(edited=False).exclude(version=record.version).delete()
    draft, created = drafts.get_or_create(
        record=record, user=user, defaults={"version": record.version}
    )
    draft.record, draft.user = record, user
    if created and record.status == RecordStatus.INDEXED:
        draft.choices = [asdict(choice) for choice in current_choices(record)]
    elif draft.choices:
        draft.choices = [asdict(choice) for choice in redirected_choices(choices_of(draft))]
    if not draft.edited:
        # The time since an earlier glance at the record was spent elsewhere.
        draft.active_at = timezone.now()
    draft.method = method
    draft.shown = [_entry(suggestion) for suggestion in shown]
    release_browsed(record, user)
    _save(draft)
    return draft


def _entry(suggestion: Suggestion) -> dict[str, object]:
    return {
        "label": suggestion.label,
        "kind": suggestion.kind,
        "score": round(float(suggestion.score), 4),
        "keyphrase": suggestion.keyphrase.id if suggestion.keyphrase else None,
    }


@transaction.atomic
def choose(draft: Draft, choice: Choice) -> None:
    """Save one verdict. Sending it again changes nothing, so a request can be retried."""
    draft.refresh_from_db(fields=["choices"], from_queryset=Draft.objects.select_for_update())
    choices = choices_of(draft)
    if choice.verdict == "accepted":
        choice = _acceptable(draft.record, choice)
    choices = with_choice(choices, choice)
    check_room(choices, choices_of(draft))
    set_choices(draft, choices)


def _acceptable(record: StoredRecord, choice: Choice) -> Choice:
    """Return the choice in the vocabulary's own terms, or refuse it."""
    carried = set(record.indexing.values_list("keyphrase", flat=True))
    row = find_choosable(record.domain, choice.as_keyphrase(), carried)
    replaces = choice.replaces or choice.key
    if row is None:
        return replace(
            choice, label=checked_name(choice.label).label, keyphrase=None, replaces=replaces
        )
    return replace(choice, label=str(row), keyphrase=row.pk, replaces=replaces)


def set_choices(draft: Draft, choices: Iterable[Choice]) -> None:
    draft.choices = [asdict(choice) for choice in choices]
    draft.edited = True
    _save(draft)


def rebase(draft: Draft, version: int, *, merge: bool) -> None:
    """Carry a stale draft over to the version that its indexer has now been shown."""
    choices = choices_of(draft)
    if merge:
        mine = {choice.key for choice in accepted(choices)}
        for theirs in current_choices(draft.record):
            choices = choices if theirs.key in mine else with_choice(choices, theirs)
    draft.version = version
    set_choices(draft, choices)


def _save(draft: Draft) -> None:
    draft.seconds, draft.active_at = draft.seconds_spent(), timezone.now()
    draft.save()
    if draft.record.status == RecordStatus.PENDING:
        claim(draft.record, draft.user)
