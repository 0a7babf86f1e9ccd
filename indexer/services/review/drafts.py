"""Drafts: an indexer's choices on a record, saved at each click."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, Q
from django.utils import timezone

from indexer.models import Assignment, Draft, Role, StoredRecord, TraineeReview
from indexer.services.records.queued import open_for_review
from indexer.services.review.choices import (
    Choice,
    acceptable,
    accepted,
    check_room,
    choices_of,
    entry_key,
    ids_of,
    merged,
    refreshed,
    with_choice,
)
from indexer.services.review.claims import claim, release_browsed
from indexer.services.review.completion import complete
from indexer.services.review.trainees import starting_choices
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
    if not draft.stale:
        given = starting_choices(record, user)
        draft.previous = ids_of(given)
        if created:
            draft.choices = [asdict(choice) for choice in given]
    if draft.choices and not (created or draft.stale):
        draft.choices = [asdict(each) for each in refreshed(record.domain, choices_of(draft))]
    if not draft.edited:
        # The time since an earlier glance at the record was spent elsewhere.
        draft.active_at = timezone.now()
    draft.method = method
    _note_shown(draft, shown)
    if _save_and_claim(draft):
        release_browsed(record, user)
    return draft


def _note_shown(draft: Draft, shown: Iterable[Suggestion]) -> None:
    """Add to what the draft has shown. A probability is not replaced by another kind of score."""
    entries = {entry_key(entry): {**entry, "listed": False} for entry in draft.shown}
    for suggestion in shown:
        entry = {
            "label": suggestion.label,
            "kind": suggestion.kind,
            "score": round(float(suggestion.score), 4),
            "method": draft.method,
            "keyphrase": suggestion.keyphrase.id if suggestion.keyphrase else None,
        }
        key = entry_key(entry)
        kept = entry if draft.method == "learned" else entries.get(key, entry)
        entries[key] = {**kept, "listed": True}
    draft.shown = list(entries.values())


@transaction.atomic
def choose(draft: Draft, choice: Choice, *, as_typed: bool = False) -> Choice:
    """Save one verdict, and return it as saved. Sending it again changes nothing.

    Words without a keyphrase are looked up in the vocabulary, unless they are wanted `as_typed`.
    """
    draft.refresh_from_db(fields=["choices"], from_queryset=Draft.objects.select_for_update())
    choices = choices_of(draft)
    if choice.verdict == "accepted":
        choice = replace(choice, replaces=choice.replaces or choice.key)
        if choice.keyphrase is None and not as_typed:
            choice = _looked_up(draft.record, choice)
        if not choice.ambiguous:
            choice = acceptable(draft.record, choice)
    choices = with_choice(choices, choice)
    check_room(choices, choices_of(draft))
    set_choices(draft, choices)
    return choice


def _looked_up(record: StoredRecord, choice: Choice) -> Choice:
    """Take the one keyphrase that the words name. If they only come close, leave that open."""
    words = checked_name(choice.label).label
    completion = complete(record.domain, words, record)
    if completion.likely and completion.certain:
        return replace(choice, keyphrase=completion.likely.keyphrase.pk)
    ambiguous = bool(completion.likely or (completion.offers and not completion.new_phrase))
    return replace(choice, label=words, ambiguous=ambiguous)


def set_choices(draft: Draft, choices: Iterable[Choice]) -> None:
    draft.choices = [asdict(choice) for choice in choices]
    draft.edited = True
    _save_and_claim(draft)


def rebase(draft: Draft, version: int, *, merge: bool) -> None:
    """Carry a stale draft over to the version that its indexer has now been shown.

    To `merge` is to take on what has been added to the record meanwhile, and what was removed.
    """
    choices, theirs = choices_of(draft), accepted(starting_choices(draft.record, draft.user))
    if merge:
        choices = merged(choices, draft.previous, theirs)
    draft.version, draft.previous = version, ids_of(theirs)
    set_choices(draft, choices)


def _save_and_claim(draft: Draft) -> bool:
    """Say whether its indexer now holds a claim on the record."""
    draft.seconds, draft.active_at = draft.seconds_spent(), timezone.now()
    draft.save()
    return _may_claim(draft.record, draft.user) and claim(draft.record_id, draft.user)


def _may_claim(record: StoredRecord, user: User) -> bool:
    """A look at a record must keep it neither from its assignee nor from its approvers."""
    waiting = TraineeReview.objects.waiting().filter(domain=record.domain_id, record=record.pk)
    as_trainee = user.memberships.filter(role=Role.TRAINEE, user__is_superuser=False)
    rows = StoredRecord.objects.filter(
        open_for_review(),
        ~Exists(Assignment.objects.live().filter(record=record.pk).exclude(user=user)),
        ~Exists(waiting.filter(Q(user=user) | Q(domain__in=as_trainee.values("domain")))),
    )
    return rows.filter(pk=record.pk).exists()
