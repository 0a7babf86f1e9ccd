"""Finding a domain's keyphrases, and adding those that records and indexers bring."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from indexer.models import Domain, KeyphraseStatus, LabelKind, StoredKeyphrase
from indexer.services.db.bulk import among, batches, update_rows
from indexer.services.vocabulary.deriving.loading import load_layers
from indexer.services.vocabulary.deriving.redirects import Redirects
from indexer.services.vocabulary.deriving.storing import derive_again
from indexer.services.vocabulary.deriving.uses import Meanings, Use
from indexer.services.vocabulary.names import (
    Name,
    add_rows,
    checked_name,
    ids_by_key,
    labels_with_keys,
)
from indexer.services.vocabulary.summaries import presence
from keyco.keyphrases import Keyphrase


class Meaning(NamedTuple):
    """The keyphrase that a name stands for."""

    key: str
    id: int | None
    label: str
    present: bool
    """Whether it is in the vocabulary now."""


def vocabulary_of(domain: Domain) -> QuerySet[StoredKeyphrase]:
    return in_vocabulary(StoredKeyphrase.objects.filter(domain=domain))


def in_vocabulary(keyphrases: QuerySet[StoredKeyphrase]) -> QuerySet[StoredKeyphrase]:
    """Return the keyphrases that are listed, or that a record shows."""
    return keyphrases.filter(presence())


def suggestible(domain: Domain, keyphrases: QuerySet[StoredKeyphrase]) -> QuerySet[StoredKeyphrase]:
    """Return those that keyco may put on a record or a list by itself.

    They are in the vocabulary, approved and labelled, and of a thesaurus if the domain asks that.
    """
    approved = in_vocabulary(keyphrases).filter(status=KeyphraseStatus.APPROVED).exclude(label="")
    return approved.exclude(thesaurus=None) if domain.thesauri_only else approved


def suggestible_among(domain: Domain, ids: Iterable[int]) -> set[int]:
    rows = suggestible(domain, StoredKeyphrase.objects.all()).values_list("pk", "domain")
    found = (row for batch in batches(ids) for row in rows.filter(pk__in=among(batch)))
    return {pk for pk, owner in found if owner == domain.pk}


def is_present(row: StoredKeyphrase) -> bool:
    return row.listed or row.indexing.exists()


def look_up(domain: Domain, names: Collection[Name]) -> dict[Name, Meaning]:
    """Return what each name stands for, or would once it is stored. Nothing is written."""
    keys = {name: name.key for name in names}
    ids = ids_by_key(domain, set(keys.values()))
    uses = {name: Use(ids[key], name.label) for name, key in keys.items() if key in ids}
    meanings = Meanings(uses.values())
    heads = {name: meanings.shown(use) for name, use in uses.items()}
    new = [name for name in names if name not in uses]
    layers = load_layers(domain, names=[name for name in new if not name.uri])
    redirects = Redirects(layers)
    for name in new:
        matches = redirects.matches.get(keys[name], {})
        match = matches.get(name.label) or matches.get("")
        if match and (pk := layers[redirects.head(match)].id):
            heads[name] = pk
    stored = _meanings(set(heads.values()))
    return {
        name: stored[heads[name]] if name in heads else Meaning(key, None, "", False)
        for name, key in keys.items()
    }


def _meanings(ids: Collection[int]) -> dict[int, Meaning]:
    found = {}
    for batch in batches(ids):
        rows = StoredKeyphrase.objects.filter(pk__in=among(batch))
        for row in rows.values_list("key", "pk", "label", presence()):
            found[row[1]] = Meaning._make(row)
    return found


def find(domain: Domain, keyphrase: Keyphrase) -> StoredKeyphrase | None:
    """Return the row that an id, a URI or a label stands for, even one that nothing uses now."""
    rows = StoredKeyphrase.objects.filter(domain=domain).select_related("redirect")
    if keyphrase.id is not None and (row := rows.filter(pk=keyphrase.id).first()):
        return row.redirect or row
    name = checked_name(keyphrase.label, keyphrase.uri)
    meaning = look_up(domain, [name])[name]
    if not (meaning.present or name.uri):
        # Whoever types a label means the one keyphrase that shows it, whether a concept or not.
        labels = labels_with_keys(domain, [name.key]).filter(kind=LabelKind.PREFERRED)
        showing = in_vocabulary(StoredKeyphrase.objects.filter(pk__in=labels.values("keyphrase")))
        if len(found := list(showing[:2])) == 1:
            return found[0]
    return rows.get(pk=meaning.id) if meaning.id else None


def add_names(
    domain: Domain, meanings: Mapping[Name, Meaning], *, proposed: bool, mark: bool = True
) -> dict[str, int]:
    """Return the id that records carry for each name's key. Call this inside `locking.locked`.

    A keyphrase that is not in the vocabulary now takes the name's spelling. Unless it is only
    `proposed`, it is approved from then on. `mark` is as in `derive_again`.
    """
    # Sorted, so that new keyphrases are numbered alike in every run; labelled names come first.
    names: dict[str, Name] = {}
    for name in sorted(meanings, key=lambda name: (not name.label, name)):
        names.setdefault(name.key, name)
    ids, added = add_rows(domain, names)
    absent = {each.key for each in meanings.values() if not each.present}
    fresh = [key for key in names if key in absent or key in added]
    respelled = [(names[key].label, ids[key]) for key in fresh if key not in added]
    update_rows(StoredKeyphrase, ["spelling"], respelled)
    if not proposed:
        update_rows(StoredKeyphrase, ["proposed"], [(False, ids[key]) for key in fresh])
    derive_again(domain, fresh, mark=mark)
    return ids
