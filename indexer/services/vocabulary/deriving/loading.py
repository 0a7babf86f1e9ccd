"""Reading the layers of some keyphrases, and of all that bear on them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from django.db.models import QuerySet

from indexer.models import (
    Decision,
    Domain,
    LabelKind,
    Relation,
    RelationKind,
    StoredKeyphrase,
    Thesaurus,
)
from indexer.services.db.bulk import among, batches
from indexer.services.vocabulary.deriving.codings import ThesaurusName
from indexer.services.vocabulary.deriving.layers import Decided, Layers, Stated
from indexer.services.vocabulary.descriptions import ThesaurusEntry, entries_of, name_of
from indexer.services.vocabulary.names import Name, labels_with_keys
from keyco.keyphrases import label_key
from keyco.thesauri import statements as skos
from keyco.thesauri.concepts import concept_of, is_concept, key_of, links_of


def load_layers(
    domain: Domain,
    keys: Iterable[str] = (),
    *,
    names: Iterable[Name] = (),
    entries: Mapping[str, ThesaurusEntry] | None = None,
) -> dict[str, Layers]:
    """Follow shared labels, merges and successors from `keys`, as far as they go.

    `names` and `entries` count as if they were stored, which shows what an import would do.
    """
    loader = _Loader(domain, entries or {})
    loader.unstored |= {name.key: name for name in names}
    fresh = {*keys, *loader.unstored}
    seen: set[str] = set()
    while fresh:
        seen |= fresh
        fresh = {key for batch in batches(fresh) for key in loader.load(batch)} - seen
    for key, successor in loader.successions:
        if key in loader.layers and successor in loader.layers:
            loader.layers[key].successors.add(successor)
    return loader.layers


class _Loader:
    def __init__(self, domain: Domain, entries: Mapping[str, ThesaurusEntry]) -> None:
        self._domain, self._entries = domain, entries
        self.unstored = {key: name_of(each.description.subject) for key, each in entries.items()}
        self.layers: dict[str, Layers] = {}
        self.successions: list[tuple[str, str]] = []

    @cached_property
    def _thesauri(self) -> dict[int | None, ThesaurusName]:
        rows = Thesaurus.objects.filter(domain_id=self._domain.pk).values_list(
            "pk", "name", "named"
        )
        return {pk: ThesaurusName(name, named) for pk, name, named in rows}

    def load(self, keys: list[str]) -> Iterator[str]:
        """Read these keys' layers, and yield the keys that they lead to."""
        rows = StoredKeyphrase.objects.filter(domain_id=self._domain.pk, key__in=among(keys))
        found, redirects = {}, []
        for key, uri, spelling, proposed, pk, coding, redirect in rows.values_list(
            "key", "uri", "spelling", "proposed", "pk", "coding", "redirect"
        ):
            found[key] = Layers(key, uri, spelling, proposed, pk, coding)
            redirects.append(redirect)
        for key in keys:
            if key not in found and (name := self.unstored.get(key)):
                found[key] = Layers(key, name.uri, name.label)
        if not found:
            return
        self.layers |= found
        stored = {row.id: row for row in found.values() if row.id is not None}
        yield from self._add_stated(found)
        yield from self._add_decisions(stored)
        _add_inherited_types(stored)
        yield from _keys(StoredKeyphrase.objects.filter(pk__in=set(filter(None, redirects))))
        yield from _keys(StoredKeyphrase.objects.filter(redirect__in=among(stored)))
        kinds = RelationKind.REPLACED_BY, RelationKind.REPLACES
        links = Relation.objects.filter(target__in=among(stored), kind__in=kinds)
        yield from links.values_list("source__key", flat=True)
        labels = {label_key(label) for row in found.values() for label in row.labels()}
        yield from labels
        for batch in batches(labels):
            named = labels_with_keys(self._domain, batch)
            named = named.filter(kind__in=[LabelKind.PREFERRED, LabelKind.FORMER])
            yield from named.values_list("keyphrase__key", flat=True)

    def _add_stated(self, rows: Mapping[str, Layers]) -> Iterator[str]:
        entries = dict(entries_of(self._domain, (key for key in rows if key not in self._entries)))
        entries |= {key: self._entries[key] for key in rows if key in self._entries}
        for key, (description, thesaurus, former, missing) in entries.items():
            if is_concept(description.statements):
                concept = concept_of(description, self._domain.language)
                name = self._thesauri.get(thesaurus, ThesaurusName())
                deprecated = concept.deprecated or missing
                rows[key].stated = Stated(concept, thesaurus, former, deprecated, name)
            for predicate, subject in links_of(description):
                if predicate in (skos.REPLACED_BY, skos.REPLACES):
                    self.unstored.setdefault(other := key_of(subject), name_of(subject))
                    pair = (key, other) if predicate == skos.REPLACED_BY else (other, key)
                    self.successions.append(pair)
                    yield other

    def _add_decisions(self, rows: Mapping[int, Layers]) -> Iterator[str]:
        """A withdrawn decision leads to what it held together, which is now derived apart."""
        made = Decision.objects.filter(keyphrase__in=among(rows)).order_by("pk")
        for pk, row, kind, text, other, known, withdrawn in made.values_list(
            "pk", "keyphrase", "kind", "text", "other__key", "known", "withdrawn_at"
        ):
            yield from filter(None, [other, label_key(text)])
            if not withdrawn:
                decided = Decided(pk, rows[row].key, kind, text, other or "", frozenset(known))
                rows[row].decisions.append(decided)
        yield from Decision.objects.filter(other__in=among(rows)).values_list(
            "keyphrase__key", flat=True
        )


def _add_inherited_types(rows: Mapping[int, Layers]) -> None:
    covering = Decision.covered.through.objects.filter(
        storedkeyphrase__in=among(rows), decision__withdrawn_at=None
    )
    for pk, type in covering.order_by("decision").values_list("storedkeyphrase", "decision__text"):
        rows[pk].inherited_type = type


def _keys(rows: QuerySet[StoredKeyphrase]) -> Iterable[str]:
    return rows.values_list("key", flat=True)
