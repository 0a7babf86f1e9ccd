"""A probable omission, and when a keyphrase can be none."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from keyco.keyphrases import Keyphrase, label_key
from keyco.records import Record
from keyco.suggestions import Span


class Companion(NamedTuple):
    """A keyphrase of the record that goes with the one it lacks."""

    keyphrase: Keyphrase
    records: int
    """How many other records carry it."""
    shared: int
    """How many of those carry both."""


@dataclass(frozen=True, slots=True)
class Omission:
    """A keyphrase that an indexed record probably lacks."""

    record: Record
    keyphrase: Keyphrase
    score: float
    """From 0 to 1."""
    spans: tuple[Span, ...] = ()
    companion: Companion | None = None


def has_already(carried: Iterable[Keyphrase], keyphrase: Keyphrase) -> bool:
    """Say whether it is among these, or the label of either is a label or synonym of the other."""
    label, names = label_key(keyphrase.label), _names(keyphrase)
    return any(
        each.handle == keyphrase.handle or label_key(each.label) in names or label in _names(each)
        for each in carried
    )


def _names(keyphrase: Keyphrase) -> set[str]:
    translations = (each.text for each in keyphrase.translations)
    return set(map(label_key, (keyphrase.label, *keyphrase.synonyms, *translations)))
