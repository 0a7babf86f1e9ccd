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
    links = Relation.objects.filter(kind__in=_INVERSES)
    for batch in batches(ids):
        for near, far in ("source", "target"), ("target", "source"):
            for pk, kind, other, redirect, listed in links.filter(
                **{f"{near}__in": among(batch)}
            ).values_list(near, "kind", far, f"{far}__redirect", f"{far}__listed"):
                if listed or redirect:
                    yield pk, kind if near == "source" else _INVERSES[kind], redirect or other
