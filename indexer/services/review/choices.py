"""An indexer's verdicts on keyphrases, and how one follows another."""

import hashlib
from collections.abc import Iterable, KeysView, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict

from django.utils.translation import gettext as _

from indexer.models import Domain, Draft, StoredKeyphrase, StoredRecord, TraineeReview
from indexer.services.vocabulary.choosing import find_choosable
from indexer.services.vocabulary.keyphrases import find, in_vocabulary, is_present
from indexer.services.vocabulary.names import checked_name, redirected
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase, label_key
from keyco.records import MAX_KEYPHRASES

Verdict = Literal["accepted", "rejected", ""]


class StaleDraftError(KeycoError):
    """The record changed after its indexer opened it."""


def choice_key(label: str, keyphrase: int | None) -> str:
    """Return the token by which a page and a draft name a keyphrase, or a new phrase."""
    if keyphrase is not None:
        return f"k{keyphrase}"
    return "p" + hashlib.blake2b(label_key(label).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Choice:
    """A verdict on a keyphrase of the vocabulary, or on a phrase that is not in it yet."""

    label: str
    keyphrase: int | None = None
    verdict: Verdict = "accepted"
    replaces: str = ""
    """The key of the suggestion that it is another wording of."""
    ambiguous: bool = False
    """Its words may mean a keyphrase of the vocabulary, and the indexer has yet to say."""

    @property
    def key(self) -> str:
        return choice_key(self.label, self.keyphrase)

    @property
    def keys(self) -> KeysView[str]:
        """Its own key, then the one that it replaces."""
        return dict.fromkeys([self.key, self.replaces or self.key]).keys()

    def as_keyphrase(self) -> Keyphrase:
        return Keyphrase(self.label, id=self.keyphrase)


def choices_of(draft: Draft | TraineeReview) -> list[Choice]:
    return [Choice(**fields) for fields in draft.choices]


def check_current(draft: Draft) -> None:
    """Refuse a draft whose record has changed. Call this under the domain's lock."""
    draft.record.refresh_from_db(fields=["status", "version"])
    if draft.stale:
        raise StaleDraftError(_("This record has changed since you opened it."))


def final_choices(draft: Draft) -> list[Choice]:
    """Return what a draft accepts, unless that is nothing or leaves a question open."""
    if not (kept := accepted(choices_of(draft))):
        raise KeycoError(_("Choose at least one keyphrase, or skip this record."))
    for choice in kept:
        if choice.ambiguous:
            raise KeycoError(_("First say what “%(label)s” means.") % {"label": choice.label})
    return kept


def current_choices(record: StoredRecord) -> list[Choice]:
    """Return a record's keyphrases, as choices that would keep them."""
    uses = record.indexing.select_related("keyphrase")
    return [Choice(str(use.keyphrase), use.keyphrase_id) for use in uses]


def refreshed(domain: Domain, choices: Sequence[Choice]) -> list[Choice]:
    """Return the choices as the vocabulary names them now, which is how a page lists them.

    A keyphrase may have been merged, a phrase may have become a keyphrase, or ceased to be one.
    """
    ids = redirected(choice.keyphrase for choice in choices if choice.keyphrase)
    rows = StoredKeyphrase.objects.filter(pk__in=ids.values())
    labels = {row.pk: str(row) for row in in_vocabulary(rows) | rows.exclude(uri="")}
    current: list[Choice] = []
    for choice in choices:
        if (pk := ids.get(choice.keyphrase or 0)) in labels:
            choice = replace(choice, label=labels[pk], keyphrase=pk)
        elif row := _labelled(domain, choice.label):
            choice = replace(choice, label=str(row), keyphrase=row.pk, ambiguous=False)
        else:
            choice = replace(choice, keyphrase=None)
        current = with_choice(current, choice)
    return current


def _labelled(domain: Domain, label: str) -> StoredKeyphrase | None:
    try:
        row = find(domain, Keyphrase(label))
    except KeycoError:  # A rejected phrase may be too long for a label.
        return None
    return row if row and is_present(row) else None


def acceptable(record: StoredRecord, choice: Choice) -> Choice:
    """Return the choice in the vocabulary's own terms, or refuse it."""
    carried = set(record.indexing.values_list("keyphrase", flat=True))
    row = find_choosable(record.domain, choice.as_keyphrase(), carried)
    if row is None:
        return replace(choice, label=checked_name(choice.label).label, keyphrase=None)
    return replace(choice, label=str(row), keyphrase=row.pk)


def merged(
    choices: Iterable[Choice], previous: Iterable[int], theirs: Sequence[Choice]
) -> list[Choice]:
    """Take on what others have added to the `previous` keyphrases, and what they have removed."""
    heads, now = redirected(previous), set(ids_of(theirs))
    removed = {pk for pk, head in heads.items() if head not in now}
    choices = [choice for choice in choices if choice.keyphrase not in removed]
    mine = {choice.key for choice in accepted(choices)}
    for choice in theirs:
        if choice.keyphrase not in heads.values() and choice.key not in mine:
            choices = with_choice(choices, choice)
    return choices


def ids_of(choices: Iterable[Choice]) -> list[int]:
    """Return the keyphrases of the vocabulary that they accept."""
    return [choice.keyphrase for choice in accepted(choices) if choice.keyphrase is not None]


def with_choice(choices: Iterable[Choice], new: Choice) -> list[Choice]:
    """Return the choices after a new one, which overrules those on the same keyphrase."""
    kept = [choice for choice in choices if not choice.keys & new.keys]
    return [*kept, new] if new.verdict else kept


def accepted(choices: Iterable[Choice]) -> list[Choice]:
    return [choice for choice in choices if choice.verdict == "accepted"]


def check_room(choices: Iterable[Choice], before: Iterable[Choice]) -> None:
    """Refuse too many keyphrases. A record that is over the limit may keep or lose those it has."""
    if len(accepted(choices)) > max(MAX_KEYPHRASES, len(accepted(before))):
        raise KeycoError(
            _("A record can have up to %(limit)d keyphrases.") % {"limit": MAX_KEYPHRASES}
        )


def verdicts(choices: Iterable[Choice]) -> dict[str, Verdict]:
    """Return each verdict by the keys that it applies to."""
    return {key: choice.verdict for choice in choices for key in choice.keys}


def entry_key(entry: Mapping[str, Any]) -> str:
    """Return the key of an entry of a draft's or a review's `shown`."""
    return choice_key(entry["label"], entry["keyphrase"])


class ReviewedKeyphrase(TypedDict):
    """A keyphrase as a review stores it, with its label at the time."""

    label: str
    keyphrase: int | None


def as_history(choices: Iterable[Choice]) -> list[ReviewedKeyphrase]:
    return [{"label": choice.label, "keyphrase": choice.keyphrase} for choice in choices]
