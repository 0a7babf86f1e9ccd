"""A thesaurus's links between keyphrases, whichever end states them, and after merges."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from indexer.models import Relation, RelationKind, StoredKeyphrase
from indexer.services.db.bulk import among, batches

_INVERSES = {
    RelationKind.BROADER.value: RelationKind.NARROWER.value,
    RelationKind.NARROWER.value: RelationKind.BROADER.value,
    RelationKind.RELATED.value: RelationKind.RELATED.value,
}


@dataclass(slots=True)
class Links:
    broader: set[int] = field(default_factory=set)
    narrower: set[int] = field(default_factory=set)
    related: set[int] = field(default_factory=set)

    def all(self) -> set[int]:
        return self.broader | self.narrower | self.related


def relatives(ids: Collection[int]) -> defaultdict[int, Links]:
    """Return each keyphrase's links. One to a concept that no file has listed yet is left out."""
    found: defaultdict[int, Links] = defaultdict(Links)
    for batch in batches(ids):
        redirected = StoredKeyphrase.objects.filter(redirect__in=among(batch))
        heads = {pk: pk for pk in batch}
        heads |= {pk: to or pk for pk, to in redirected.values_list("pk", "redirect")}
        for pk, kind, other in _links(heads):
            if other != heads[pk]:
                getattr(found[heads[pk]], kind).add(other)
    return found


def _links(ids: Collection[int]) -> Iterator[tuple[int, str, int]]:
    for batch in batches(ids):
        # For an OR of the two, PostgreSQL may read every relation.
        every, ends = Relation.objects.values_list("source", "kind", "target"), among(batch)
        links = list(every.filter(source__in=ends).union(every.filter(target__in=ends)))
        heads = _heads({pk for source, _, target in links for pk in (source, target)})
        for source, kind, target in links:
            if kind in _INVERSES:
                for near, way, far in (source, kind, target), (target, _INVERSES[kind], source):
                    if near in ids and far in heads:
                        yield near, way, heads[far]


def _heads(ids: Collection[int]) -> dict[int, int]:
    """Return the keyphrase that stands for each, but for those that no file has listed."""
    heads = {}
    for batch in batches(ids):
        rows = StoredKeyphrase.objects.filter(pk__in=among(batch))
        for pk, redirect, listed in rows.values_list("pk", "redirect", "listed"):
            if listed or redirect:
                heads[pk] = redirect or pk
    return heads
