"""A domain's whole vocabulary in memory, for a vocabulary import to compare and revise."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from indexer.models import (
    Domain,
    Indexing,
    KeyphraseStatus,
    Label,
    LooseLink,
    Relation,
    StoredKeyphrase,
)
from indexer.services.vocabulary.matching import PREFERRED

APPROVED, PROPOSED, DEPRECATED, EXCLUDED = KeyphraseStatus.values
BROADER, RELATED, SUCCESSOR = LooseLink.Kind.values

Pairs = frozenset[tuple[str, str]]
NONE: Pairs = frozenset()


class KeyphraseState(NamedTuple):
    """A keyphrase's row, with its labels and relations. Others are named by their keys."""

    key: str
    label: str = ""
    uri: str = ""
    note: str = ""
    notation: str = ""
    status: str = APPROVED
    stated_label: str = ""
    stated_deprecated: bool = False
    edition: str = ""
    renamed: bool = False
    listed: bool = False
    stated_successor: str = ""
    id: int | None = None
    successor: str = ""
    labels: Pairs = NONE
    """A kind and a text each, the preferred label aside."""
    links: Pairs = NONE
    """A kind and a key each."""
    loose_links: Pairs = NONE
    """A kind and a URI each."""

    @property
    def stated(self) -> bool:
        """Whether a vocabulary file has listed it."""
        return bool(self.stated_label or self.edition)


COLUMNS = KeyphraseState._fields[: KeyphraseState._fields.index("stated_successor")]
"""The fields that can be written before any other keyphrase exists."""


class VocabularyState(NamedTuple):
    entries: dict[str, KeyphraseState]
    used: set[str]
    """The keyphrases that records carry."""
    used_by_label: set[str]
    revision: int
    """The domain's, before any of this was read."""


def load_vocabulary(domain: Domain) -> VocabularyState:
    revision = Domain.objects.filter(pk=domain.pk).values_list("revision", flat=True).first() or 0
    rows = StoredKeyphrase.objects.filter(domain_id=domain.pk).order_by("pk")
    fields = list(rows.values_list(*COLUMNS, "stated_successor", "pk", "successor"))
    keys = {row[-2]: row[0] for row in fields}
    others = Label.objects.filter(domain_id=domain.pk).exclude(kind=PREFERRED)
    labels = _pairs(others.values_list("keyphrase", "kind", "text"))
    relations = Relation.objects.filter(source__domain_id=domain.pk)
    links = _pairs(relations.values_list("source", "kind", "target__key"))
    waiting = LooseLink.objects.filter(source__domain_id=domain.pk)
    loose = _pairs(waiting.values_list("source", "kind", "uri"))
    entries = {
        row[0]: KeyphraseState._make(
            (
                *row,
                pk,
                keys.get(successor, ""),
                *(of.get(pk, NONE) for of in (labels, links, loose)),
            )
        )
        for *row, pk, successor in fields
    }
    uses = Indexing.objects.filter(keyphrase__domain_id=domain.pk).order_by()
    used = list(uses.values_list("keyphrase__key", "by_label").distinct())
    by_label = {key for key, how in used if how}
    return VocabularyState(entries, {key for key, _ in used}, by_label, revision)


def _pairs(rows: Iterable[tuple[int, str, str]]) -> dict[int, Pairs]:
    found = defaultdict(list)
    for pk, kind, text in rows:
        found[pk].append((kind, text))
    return {pk: frozenset(pairs) for pk, pairs in found.items()}
