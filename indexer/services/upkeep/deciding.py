"""Adding or dismissing a line, and taking that back. A line that has moved on is left as it is."""

from dataclasses import asdict

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from indexer.models import Domain, Draft, Review, Role, StoredOmission
from indexer.services.db.locking import locked
from indexer.services.review.choices import Choice
from indexer.services.review.finishing import finish
from indexer.services.review.undoing import may_undo, undo
from indexer.services.upkeep.lines import LineState, OmissionLine, lines_of
from indexer.services.vocabulary.keyphrases import is_present
from keyco.errors import KeycoError


def add(domain: Domain, pk: int, user: User) -> None:
    """Review the line's record: it gains the keyphrase, in place of any that this succeeds."""
    with locked(domain):
        if line := _line(domain, pk, LineState.OPEN):
            record, keyphrase = line.row.record, line.row.keyphrase
            if not is_present(keyphrase):
                raise KeycoError(_("This keyphrase is no longer in the vocabulary."))
            kept = [each for each in line.carried if each not in line.replaced]
            choices = [asdict(Choice(str(each), each.pk)) for each in [*kept, keyphrase]]
            draft = Draft(record=record, user=user, version=record.version, choices=choices)
            _decide(pk, user, review=finish(draft))


def dismiss(domain: Domain, pk: int, user: User) -> None:
    with locked(domain):
        if _line(domain, pk, LineState.OPEN, LineState.BUSY):
            _decide(pk, user, dismissed=True)


def take_back(domain: Domain, pk: int, user: User, role: Role, seen: str) -> None:
    """Undo the addition or the dismissal, if that is still the state that the user has `seen`."""
    with locked(domain):
        line = _line(domain, pk, LineState.ADDED, LineState.DISMISSED)
        if not line or line.state != seen:
            return
        if review := line.row.review:
            if not may_undo(review, user, role):
                raise KeycoError(_("Only whoever added it, or a manager, can undo that."))
            undo(review, user, as_draft=False)
        StoredOmission.objects.filter(pk=pk).update(
            review=None, dismissed=False, decided_by="", decided_at=None
        )


def _line(domain: Domain, pk: int, *states: LineState) -> OmissionLine | None:
    found = (line for line in lines_of(domain, [pk]) if line.row.domain_id == domain.pk)
    return next((line for line in found if line.state in states), None)


def _decide(pk: int, user: User, *, review: Review | None = None, dismissed: bool = False) -> None:
    StoredOmission.objects.filter(pk=pk).update(
        review=review,
        dismissed=dismissed,
        decided_by=user.get_username(),
        decided_at=timezone.now(),
    )
