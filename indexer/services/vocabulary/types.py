"""A manager's choice of type: for one keyphrase, for a branch, or for a SKOS collection."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from indexer.models import KEYPHRASE_TYPES, Decision, DecisionKind, Domain, StoredKeyphrase
from indexer.services.db.bulk import batches
from indexer.services.db.locking import ShortTransactions, locked
from indexer.services.vocabulary.decisions import decide, standing_on
from indexer.services.vocabulary.deriving.storing import derive_again
from indexer.services.vocabulary.descriptions import entries_of, name_of
from indexer.services.vocabulary.names import add_rows, ids_by_key, redirected
from indexer.services.vocabulary.relations import relatives
from keyco.errors import KeycoError
from keyco.keyphrases import fold
from keyco.thesauri.concepts import concept_of, is_concept, key_of, members_of

_COVERING = DecisionKind.BRANCH_TYPE, DecisionKind.COLLECTION_TYPE


class SkosCollection(NamedTuple):
    key: str
    label: str
    size: int
    type: str


def set_type(keyphrase: StoredKeyphrase, type: str, *, branch: bool = False, by: str = "") -> None:
    """Type a keyphrase and, for a `branch`, all that are narrower, now or in a later edition."""
    with locked(keyphrase.domain):
        keyphrase.refresh_from_db()
        kind = DecisionKind.BRANCH_TYPE if branch else DecisionKind.TYPE
        _decide_type(keyphrase.redirect or keyphrase, kind, type, by)


def set_collection_type(domain: Domain, key: str, type: str, *, by: str = "") -> None:
    with locked(domain):
        entry = dict(entries_of(domain, [key])).get(key)
        if entry is None or is_concept(entry.description.statements):
            raise KeycoError(_("The thesaurus has no such collection."))
        add_rows(domain, {key: name_of(key)})
        row = domain.keyphrases.get(key=key)
        label = concept_of(entry.description, domain.language).label
        _decide_type(row, DecisionKind.COLLECTION_TYPE, type, by, label)


def _decide_type(
    row: StoredKeyphrase, kind: DecisionKind, type: str, by: str, label: str = ""
) -> None:
    if type not in KEYPHRASE_TYPES:
        raise KeycoError(_("Choose a type."))
    last = standing_on(row).filter(kind__in=[DecisionKind.TYPE, *_COVERING]).order_by("pk").last()
    if not (last and (last.kind, last.text) == (kind, type)):
        decision = decide(row, kind, by, text=type, label=label)
        if kind in _COVERING:
            _cover(decision, _moved(decision))


def cover_again(transactions: ShortTransactions) -> None:
    """Let the types of branches and collections follow what an import has moved in or out."""
    for decision in transactions.domain.decisions.filter(kind__in=_COVERING, withdrawn_at=None):
        for moved in batches(sorted(_moved(decision)), 1000):
            with transactions.begin():
                _cover(decision, moved)


def _moved(decision: Decision) -> set[int]:
    """Return the keyphrases that have entered or left its branch or collection."""
    return _scope(decision) ^ set(decision.covered.values_list("pk", flat=True))


def _cover(decision: Decision, moved: Iterable[int]) -> None:
    for batch in batches(moved):
        gone = set(decision.covered.filter(pk__in=batch).values_list("pk", flat=True))
        decision.covered.remove(*gone)
        decision.covered.add(*set(batch) - gone)
        rows = StoredKeyphrase.objects.filter(pk__in=batch)
        derive_again(decision.domain, rows.values_list("key", flat=True))


def _scope(decision: Decision) -> set[int]:
    if decision.kind == DecisionKind.COLLECTION_TYPE:
        return set(
            ids_by_key(decision.domain, _members(decision.domain, decision.keyphrase.key)).values()
        )
    found: set[int] = set()
    fresh = set(redirected([decision.keyphrase_id]).values())
    while fresh:
        found |= fresh
        fresh = {pk for links in relatives(fresh).values() for pk in links.narrower} - found
    return found


def _members(domain: Domain, key: str) -> set[str]:
    """Return the members of a collection, and those of the collections among them."""
    found: set[str] = set()
    fresh = {key}
    while fresh:
        found |= fresh
        entries = entries_of(domain, fresh)
        fresh = {key_of(m) for _, each in entries for m in members_of(each.description)} - found
    return found - {key}


def collections_of(domain: Domain) -> list[SkosCollection]:
    decided = domain.decisions.filter(kind=DecisionKind.COLLECTION_TYPE, withdrawn_at=None)
    types = dict(decided.order_by("pk").values_list("keyphrase__key", "text"))
    return sorted(_collections(domain, types), key=lambda each: (fold(each.label), each.key))


def _collections(domain: Domain, types: dict[str, str]) -> Iterator[SkosCollection]:
    keys = domain.descriptions.filter(is_collection=True).values_list("key", flat=True)
    for key, entry in entries_of(domain, keys):
        label = concept_of(entry.description, domain.language).label or key
        yield SkosCollection(key, label, len(members_of(entry.description)), types.get(key, ""))
