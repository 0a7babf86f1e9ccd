"""The three layers of one keyphrase. Keyphrases are named by key, as some are not stored yet."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.models import DecisionKind
from indexer.services.vocabulary.deriving.codings import ThesaurusName
from keyco.keyphrases import label_key
from keyco.thesauri.concepts import Concept


class Stated(NamedTuple):
    """What a thesaurus says."""

    concept: Concept
    thesaurus: int | None
    former_labels: tuple[str, ...]
    deprecated: bool
    """In so many words, or by leaving it out of a complete edition."""
    thesaurus_name: ThesaurusName = ThesaurusName()


class Decided(NamedTuple):
    """A standing decision."""

    id: int
    key: str
    kind: str
    text: str
    other: str
    known: frozenset[str]


@dataclass(slots=True)
class Layers:
    key: str
    uri: str
    spelling: str = ""
    proposed: bool = False
    id: int | None = None
    coding: str = ""
    stated: Stated | None = None
    successors: set[str] = field(default_factory=set)
    """Those that a thesaurus names, at either end of the link."""
    decisions: list[Decided] = field(default_factory=list)
    """In the order in which they were made."""
    inherited_type: str = ""
    """That of the latest decision on a branch or a collection that it is in."""

    @property
    def stated_label(self) -> str:
        return self.stated.concept.label if self.stated else ""

    @property
    def is_deprecated(self) -> bool:
        """By its thesaurus."""
        return self.stated is not None and self.stated.deprecated

    @property
    def is_label(self) -> bool:
        """Whether a record that gives its label, in any spelling, is tied to this row."""
        return not self.uri and self.key == label_key(self.stated_label or self.key)

    def labels(self) -> Iterator[str]:
        """Yield the label that it has by itself, and then those that it had."""
        renames, spelling = [], self.spelling
        for each in self.decisions:
            if each.kind == DecisionKind.RENAME:
                renames.append(each.text)
            elif each.kind == DecisionKind.ADDITION:
                spelling = each.text
        former = self.stated.former_labels if self.stated else ()
        return filter(None, [*reversed(renames), self.stated_label or spelling, *former])


def latest(decisions: Iterable[Decided], *kinds: str) -> Decided | None:
    found = None
    for each in decisions:
        if each.kind in kinds and (found is None or each > found):
            found = each
    return found
