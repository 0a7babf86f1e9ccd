"""Trainees' reviews, which wait for approval and until then change no record and no keyphrase."""

from contextlib import suppress
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from indexer.models import (
    Domain,
    Draft,
    RecordStatus,
    Role,
    StoredRecord,
    TraineeReview,
)
from indexer.services.accounts.access import role_in
from indexer.services.db.locking import locked
from indexer.services.records.contents import raise_versions
from indexer.services.records.queued import sent_back_rows, waiting_review
from indexer.services.review.choices import (
    Choice,
    acceptable,
    check_current,
    check_room,
    choices_of,
    current_choices,
    final_choices,
    ids_of,
    merged,
    refreshed,
    with_choice,
)
from indexer.services.review.holds import clear_holds, restore_assignment
from indexer.services.vocabulary.names import redirected
from keyco.errors import KeycoError


def is_trainee(user: User, domain: Domain) -> bool:
    return role_in(user, domain) == Role.TRAINEE


def may_approve(waiting: TraineeReview, user: User, role: Role | None) -> bool:
    return role in (Role.INDEXER, Role.MANAGER) and waiting.user_id != user.pk


def may_open(waiting: TraineeReview, user: User, role: Role | None) -> bool:
    """Its author may amend it, whatever their role has become."""
    return waiting.user_id == user.pk or may_approve(waiting, user, role)


def needs_approval(waiting: TraineeReview | None, user: User, role: Role | None) -> bool:
    """Say whether the user's review would wait, on a record where this one does."""
    return not may_approve(waiting, user, role) if waiting else role == Role.TRAINEE


def starting_choices(record: StoredRecord, user: User) -> list[Choice]:
    """Return what a new draft holds: the record's keyphrases, or the review that awaits approval.

    That review is brought up to date with the record and the vocabulary.
    """
    carried, waiting = current_choices(record), waiting_review(record)
    if not (waiting and may_open(waiting, user, role_in(user, record.domain))):
        return carried
    choices: list[Choice] = []
    for choice in refreshed(record.domain, merged(choices_of(waiting), waiting.previous, carried)):
        if choice.verdict == "accepted":
            # One that may no longer be chosen stays in sight, and finishing says why.
            with suppress(KeycoError):
                choice = acceptable(record, choice)
        choices = with_choice(choices, choice)
    return choices


def is_outdated(waiting: TraineeReview, record: StoredRecord) -> bool:
    """Say whether the record's text or keyphrases have changed since the trainee saw them."""
    carried = set(record.indexing.values_list("keyphrase", flat=True))
    edits = record.edits.filter(made_at__gt=waiting.finished_at, before__has_key="content")
    return carried != set(redirected(waiting.previous).values()) or edits.exists()


def submit(draft: Draft) -> TraineeReview | None:
    """Have a draft wait for approval, in place of its author's earlier one. Twice counts once.

    There is nothing to approve if it leaves a record outside the queue as it is.
    """
    record = draft.record
    with locked(record.domain):
        if sent := TraineeReview.objects.filter(draft_id=draft.pk).first():
            return sent
        check_current(draft)
        earlier, carried = waiting_review(record), current_choices(record)
        if earlier and earlier.user_id != draft.user.pk:
            raise KeycoError(awaiting_message(earlier))
        kept = [acceptable(record, choice) for choice in final_choices(draft)]
        check_room(kept, carried)
        unchanged = [choice.key for choice in kept] == [choice.key for choice in carried]
        if unchanged and not (earlier or _needs_confirming(record)):
            Draft.objects.filter(pk=draft.pk).update(edited=False)
            return None
        ended = clear_holds(record)
        if earlier:
            ended = earlier.ended_assignment
            earlier.delete()
        Draft.objects.filter(pk=draft.pk).delete()
        # Whoever has the record open must not approve what they have not seen.
        raise_versions([record.pk])
        return TraineeReview.objects.create(
            record=record,
            domain=record.domain,
            user=draft.user,
            username=draft.user.get_username(),
            draft_id=draft.pk,
            seconds=draft.seconds_spent() + (earlier.seconds if earlier else 0),
            shown=draft.shown,
            previous=ids_of(carried),
            choices=draft.choices,
            ended_assignment=ended,
        )


def _needs_confirming(record: StoredRecord) -> bool:
    automatic = record.status == RecordStatus.AUTOMATIC
    return automatic or sent_back_rows(record).exists()


def awaiting_message(waiting: TraineeReview) -> str:
    return _("%(name)s’s review of this record awaits approval.") % {"name": waiting.username}


def take_back(review: TraineeReview, author: User) -> None:
    """Turn a review that still waits into its author's draft again. Twice counts once."""
    with locked(review.domain):
        rows = TraineeReview.objects.filter(pk=review.pk).select_related("record")
        if (current := rows.first()) is None:
            return
        if current.approval_id:
            raise KeycoError(_("That review has been approved meanwhile."))
        record = current.record
        choices, own = starting_choices(record, author), record.drafts.filter(user=author)
        previous = ids_of(current_choices(record))
        current.delete()
        raise_versions([record.pk])
        clear_holds(record)
        restore_assignment(record, current.ended_assignment)
        # An amendment that is under way is worth more than what it amends.
        own.filter(edited=False).delete()
        own.filter(version=record.version).update(version=record.version + 1, previous=previous)
        own.get_or_create(
            record=record,
            user=author,
            defaults={
                "version": record.version + 1,
                "edited": True,
                "choices": [asdict(choice) for choice in choices],
                "previous": previous,
                "shown": current.shown,
                "seconds": current.seconds,
            },
        )


def trainee_reviews(domain: Domain, user: User, role: Role) -> QuerySet[TraineeReview]:
    """Return those that the user may see. A trainee sees only their own."""
    reviews = domain.trainee_reviews.all()
    return reviews.filter(user=user) if role == Role.TRAINEE else reviews
