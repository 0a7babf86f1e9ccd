"""A domain's whole vocabulary in memory, for a vocabulary import to compare and revise."""

from collections import defaultdict
from typing import NamedTuple

from indexer.models import Domain, Indexing, Keyphrase, Label, Relation
from indexer.services.matching import PREFERRED

APPROVED, PROPOSED, DEPRECATED, EXCLUDED = Keyphrase.Status.values
BROADER, RELATED = Relation.Kind.values

Pairs = frozenset[tuple[str, str]]
NONE: Pairs = frozenset()


class Entry(NamedTuple):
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

    @property
    def stated(self) -> bool:
        """Whether a vocabulary file has listed it."""
        return bool(self.stated_label or self.edition)


COLUMNS = Entry._fields[: Entry._fields.index("stated_successor")]
"""The fields that can be written before any other keyphrase exists."""


class Vocabulary(NamedTuple):
    entries: dict[str, Entry]
    used: set[str]
    """The keyphrases that records carry."""
    used_by_label: set[str]


def load_vocabulary(domain: Domain) -> Vocabulary:
    rows = Keyphrase.objects.filter(domain_id=domain.pk).order_by("pk")
    fields = list(rows.values_list(*COLUMNS, "stated_successor", "pk", "successor"))
    keys = {row[-2]: row[0] for row in fields}
    labels, links = defaultdict(list), defaultdict(list)
    others = Label.objects.filter(domain_id=domain.pk).exclude(kind=PREFERRED)
    for pk, kind, text in others.values_list("keyphrase", "kind", "text"):
        labels[pk].append((kind, text))
    relations = Relation.objects.filter(source__domain_id=domain.pk)
    for pk, kind, target in relations.values_list("source", "kind", "target__key"):
        links[pk].append((kind, target))
    entries = {
        row[0]: Entry._make(
            (*row, pk, keys.get(successor, ""), _pairs(labels.get(pk)), _pairs(links.get(pk)))
        )
        for *row, pk, successor in fields
    }
    uses = Indexing.objects.filter(keyphrase__domain_id=domain.pk).order_by()
    used = list(uses.values_list("keyphrase__key", "by_label").distinct())
    return Vocabulary(entries, {key for key, _ in used}, {key for key, how in used if how})


def _pairs(pairs: list[tuple[str, str]] | None) -> Pairs:
    return frozenset(pairs) if pairs else NONE
