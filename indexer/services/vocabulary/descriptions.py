"""The layer of what thesauri say: reading and writing descriptions."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from indexer.models import Domain, Relation, RelationKind, StoredDescription
from indexer.services.db.bulk import among, batches, insert_rows
from indexer.services.vocabulary.names import Name, add_rows, ids_by_key
from keyco.thesauri import statements as skos
from keyco.thesauri.concepts import is_collection, is_concept, key_of, links_of
from keyco.thesauri.minted_uris import minted_label
from keyco.thesauri.statements import Description, from_json, to_json

_RELATIONS = {
    skos.BROADER: RelationKind.BROADER.value,
    skos.NARROWER: RelationKind.NARROWER.value,
    skos.RELATED: RelationKind.RELATED.value,
    skos.REPLACED_BY: RelationKind.REPLACED_BY.value,
    skos.REPLACES: RelationKind.REPLACES.value,
}


class ThesaurusEntry(NamedTuple):
    """The values of a `StoredDescription`."""

    description: Description
    thesaurus: int | None
    """Nothing only for the new thesaurus of a dry run."""
    former_labels: tuple[str, ...] = ()
    missing: bool = False


class _StoredEntry(NamedTuple):
    subject: str
    statements: str
    thesaurus_id: int | None
    former_labels: str
    missing: bool
    is_collection: bool


def entries_of(domain: Domain, keys: Iterable[str]) -> Iterator[tuple[str, ThesaurusEntry]]:
    rows = StoredDescription.objects.filter(domain_id=domain.pk).values_list(
        "key", "subject", "statements", "thesaurus", "former_labels", "missing"
    )
    for batch in batches(keys, 2000):
        for key, subject, said, thesaurus, former, missing in rows.filter(key__in=among(batch)):
            description = Description(subject, from_json(said))
            yield key, ThesaurusEntry(description, thesaurus, tuple(former), missing)


def name_of(subject: str) -> Name:
    """Return the label or the URI that a description's subject, or a link's end, is."""
    label = minted_label(subject)
    return Name(label, "" if label else subject)


def relations_of(description: Description) -> Iterator[tuple[str, str]]:
    """Yield the kind of each link between concepts, with the subject at its other end."""
    links = links_of(description)
    return ((_RELATIONS[predicate], other) for predicate, other in links if predicate in _RELATIONS)


def store_entries(
    domain: Domain, entries: Mapping[str, ThesaurusEntry]
) -> tuple[set[str], set[int]]:
    """Write entries and their links. The caller then derives again, in the same transaction.

    Return the keys to derive, and the keyphrases at either end of a link that came or went.
    """
    StoredDescription.objects.filter(domain=domain, key__in=among(entries)).delete()
    insert_rows(
        StoredDescription,
        ["domain_id", "key", *_StoredEntry._fields],
        [(domain.pk, key, *_stored(entry)) for key, entry in entries.items()],
    )
    names, links = {}, set()
    for key, (description, *_) in entries.items():
        if is_concept(description.statements):
            names[key] = name_of(description.subject)
        for kind, other in relations_of(description):
            links.add((key, kind, key_of(other)))
            names.setdefault(key, name_of(description.subject))
            names.setdefault(key_of(other), name_of(other))
    ids, added = add_rows(domain, names)
    stored = Relation.objects.filter(source__in=among(ids_by_key(domain, entries).values()))
    old = {row[:3]: row[3] for row in stored.values_list("source", "kind", "target", "pk")}
    new = {(ids[source], kind, ids[target]) for source, kind, target in links}
    for batch in batches(old[link] for link in old.keys() - new):
        Relation.objects.filter(pk__in=among(batch)).delete()
    insert_rows(Relation, ["source_id", "kind", "target_id"], sorted(new - old.keys()))
    relinked = {end for source, _, target in new ^ old.keys() for end in (source, target)}
    return added | entries.keys(), relinked


def _stored(entry: ThesaurusEntry) -> _StoredEntry:
    (subject, said), thesaurus, former, missing = entry
    return _StoredEntry(
        subject, to_json(said), thesaurus, json.dumps(former), missing, is_collection(said)
    )
