"""An indexer's verdicts on keyphrases, and how one follows another."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

from django.utils.translation import gettext as _

from indexer.models import Draft, StoredKeyphrase, StoredRecord
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase, label_key
from keyco.records import MAX_KEYPHRASES

Verdict = Literal["accepted", "rejected", ""]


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

    @property
    def key(self) -> str:
        return choice_key(self.label, self.keyphrase)

    @property
    def keys(self) -> set[str]:
        return {self.key, self.replaces} - {""}

    def as_keyphrase(self) -> Keyphrase:
        return Keyphrase(self.label, id=self.keyphrase)


def choices_of(draft: Draft) -> list[Choice]:
    return [Choice(**fields) for fields in draft.choices]


def current_choices(record: StoredRecord) -> list[Choice]:
    """Return a record's keyphrases, as choices that would keep them."""
    uses = record.indexing.select_related("keyphrase")
    return [Choice(str(use.keyphrase), use.keyphrase_id) for use in uses]


def redirected_choices(choices: Sequence[Choice]) -> list[Choice]:
    """Return them as everyone sees them now, should a keyphrase have been merged or matched."""
    ids = [choice.keyphrase for choice in choices]
    rows = StoredKeyphrase.objects.filter(pk__in=ids).select_related("redirect")
    heads = {row.pk: row.redirect for row in rows}
    current: list[Choice] = []
    for choice in choices:
        if head := heads.get(choice.keyphrase or 0):
            choice = replace(choice, label=str(head), keyphrase=head.pk)
        current = with_choice(current, choice)
    return current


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


class ReviewedKeyphrase(TypedDict):
    """A keyphrase as a review stores it, with its label at the time."""

    label: str
    keyphrase: int | None


def as_history(choices: Iterable[Choice]) -> list[ReviewedKeyphrase]:
    return [{"label": choice.label, "keyphrase": choice.keyphrase} for choice in choices]
