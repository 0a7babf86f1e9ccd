"""What a thesaurus's editions leave to do: deprecated keyphrases still in use, and new concepts."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from indexer.models import (
    Domain,
    Indexing,
    KeyphraseStatus,
    NewConcept,
    StoredKeyphrase,
)
from indexer.services.records.queued import needs_review
from indexer.services.review.sending_back import send_back
from indexer.services.vocabulary.keyphrases import suggestible
from indexer.services.vocabulary.names import ids_by_key
from keyco.messages import Message


class DeprecatedInUse(NamedTuple):
    keyphrase: StoredKeyphrase
    successors: list[StoredKeyphrase]
    records: int
    queued: int


def has_indexed_records(domain: Domain) -> bool:
    return domain.records.indexed().exists()


def note_new_concepts(domain: Domain, keys: Iterable[str]) -> None:
    """Remember that no indexed record has been searched for these concepts."""
    rows = [NewConcept(domain=domain, pk=pk) for pk in ids_by_key(domain, keys).values()]
    NewConcept.objects.bulk_create(rows, ignore_conflicts=True)


def new_concepts(domain: Domain) -> QuerySet[StoredKeyphrase]:
    """Return those whose records nobody has searched for yet."""
    noted = StoredKeyphrase.objects.filter(pk__in=domain.new_concepts.values("pk"))
    return suggestible(domain, noted)


def deprecated_in_use(domain: Domain) -> QuerySet[StoredKeyphrase]:
    carried = Exists(Indexing.objects.filter(keyphrase=OuterRef("pk")))
    return domain.keyphrases.filter(carried, status=KeyphraseStatus.DEPRECATED)


def by_use(keyphrases: QuerySet[StoredKeyphrase]) -> list[tuple[int, int]]:
    """Return each one's id and number of records, most used first."""
    return list(keyphrases.order_by("-summary__uses", "key").values_list("pk", "summary__uses"))


def with_successors(counted: Collection[tuple[int, int]]) -> list[DeprecatedInUse]:
    rows = StoredKeyphrase.objects.select_related("successor").in_bulk([pk for pk, _ in counted])
    ids = {pk: successor_ids(row) for pk, row in rows.items()}
    successors = StoredKeyphrase.objects.in_bulk({pk for each in ids.values() for pk in each})
    return [
        DeprecatedInUse(
            rows[pk],
            sorted((successors[each] for each in ids[pk]), key=str),
            uses,
            rows[pk].records.filter(needs_review()).count(),
        )
        for pk, uses in counted
    ]


def successor_ids(keyphrase: StoredKeyphrase) -> list[int]:
    """Return what replaces a deprecated keyphrase.

    That is the end of its chain of sole successors or, if that was split, the several it became.
    """
    if keyphrase.status != KeyphraseStatus.DEPRECATED:
        return []
    last = keyphrase.successor or keyphrase
    return list(last.successors) if len(last.successors) > 1 or last is keyphrase else [last.pk]


def queue_records_of(domain: Domain, keyphrases: QuerySet[StoredKeyphrase], username: str) -> int:
    """Send back the records of deprecated keyphrases. Return how many records that concerns."""
    records: set[int] = set()
    for keyphrase in keyphrases.select_related("successor"):
        carrying = set(keyphrase.indexing.values_list("record", flat=True))
        send_back(domain, carrying, username, _reason(keyphrase))
        records |= carrying
    return len(records)


def _reason(keyphrase: StoredKeyphrase) -> Message:
    label = str(keyphrase)
    successors = sorted(map(str, StoredKeyphrase.objects.filter(pk__in=successor_ids(keyphrase))))
    if not successors:
        return Message("“{label}” is deprecated.", label=label)
    return Message(
        "“{label}” is deprecated. Use instead: {others}.", label=label, others=successors
    )
