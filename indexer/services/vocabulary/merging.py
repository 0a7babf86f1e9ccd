"""Moving records from some keyphrases to others. Call these inside `locking.locked`.

`targets` maps each keyphrase's id to that of the one which takes its place.
"""

from collections.abc import Iterable, Mapping

from django.db.models import F, Q, QuerySet

from indexer.models import (
    Domain,
    Indexing,
    Label,
    LooseLink,
    Relation,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.db.bulk import batches, update_rows
from indexer.services.db.changes import log_changes
from indexer.services.vocabulary.matching import PREFERRED, SYNONYM


def log_succession(domain: Domain, keyphrases: Iterable[int]) -> None:
    """Log keyphrases whose records now count for another, with those that they succeed."""
    found: set[int] = set()
    fresh = set(keyphrases)
    while fresh:
        found |= fresh
        rows = StoredKeyphrase.objects.values_list("pk", flat=True)
        fresh = {pk for batch in batches(fresh) for pk in rows.filter(successor__in=batch)} - found
    uses = Indexing.objects.order_by().values_list("record__identifier", flat=True)
    records = {each for batch in batches(found) for each in uses.filter(keyphrase__in=batch)}
    log_changes(domain, records=sorted(records), keyphrases=sorted(found))


def successors(keyphrase: int) -> list[int]:
    """Return a keyphrase's successor, that one's successor, and so on."""
    rows = StoredKeyphrase.objects.values_list("successor", flat=True)
    chain: list[int] = []
    while (successor := rows.get(pk=keyphrase)) is not None and successor not in chain:
        chain.append(keyphrase := successor)
    return chain


def release(domain: Domain, targets: Mapping[int, int]) -> None:
    """Move the records that only a label had tied to these concepts."""
    uses = Indexing.objects.filter(keyphrase__in=targets, by_label=True)
    records = uses.order_by().values_list("record__identifier", flat=True).distinct()
    log_changes(domain, records=records, keyphrases=targets.values())
    _move_uses(uses, targets)


def absorb(domain: Domain, targets: Mapping[int, int]) -> None:
    """Hand keyphrases' records, other labels and relations to others, and delete them."""
    sources = StoredKeyphrase.objects.filter(pk__in=targets)
    log_succession(domain, targets)
    _move_uses(Indexing.objects.filter(keyphrase__in=targets), targets)
    _move_labels(targets)
    _move_predecessors(targets)
    neighbours = _move_relations(targets)
    _move_loose_links(targets)
    listed = [targets[pk] for pk in sources.filter(listed=True).values_list("pk", flat=True)]
    StoredKeyphrase.objects.filter(pk__in=listed).update(listed=True)
    sources.delete()
    log_changes(domain, keyphrases={*targets.values(), *neighbours})


def _move_uses(uses: QuerySet[Indexing], targets: Mapping[int, int]) -> None:
    records = uses.values("record")
    StoredRecord.objects.filter(pk__in=records).update(version=F("version") + 1)
    carried = Indexing.objects.filter(record__in=records, keyphrase__in=set(targets.values()))
    held = set(carried.values_list("record", "keyphrase"))
    moved, duplicates = [], []
    for pk, record, source in uses.values_list("pk", "record", "keyphrase"):
        if (record, targets[source]) in held:
            duplicates.append(pk)
        else:
            held.add((record, targets[source]))
            moved.append((targets[source], pk))
    for batch in batches(duplicates):
        Indexing.objects.filter(pk__in=batch).delete()
    update_rows(Indexing, ["keyphrase_id"], moved)


def _move_labels(targets: Mapping[int, int]) -> None:
    held = set(Label.objects.filter(keyphrase__in=targets.values()).values_list("keyphrase", "key"))
    labels = Label.objects.filter(keyphrase__in=targets).exclude(kind=PREFERRED)
    moved = [
        (targets[source], pk)
        for pk, source, kind, key in labels.values_list("pk", "keyphrase", "kind", "key")
        if kind != SYNONYM or (targets[source], key) not in held
    ]
    update_rows(Label, ["keyphrase_id"], moved)


def _move_predecessors(targets: Mapping[int, int]) -> None:
    succeeding = (
        StoredKeyphrase.objects.filter(pk__in=targets).exclude(predecessors=None).distinct()
    )
    for source in succeeding:
        if source.pk in successors(targets[source.pk]):
            # The target was deprecated in favour of what it now is.
            target = StoredKeyphrase.objects.filter(pk=targets[source.pk])
            target.update(status=source.status, successor=source.successor_id)
        source.predecessors.update(successor=targets[source.pk])


def _move_relations(targets: Mapping[int, int]) -> set[int]:
    """Return the keyphrases that the moved relations start from."""
    links = Relation.objects.filter(Q(source__in=targets) | Q(target__in=targets))
    moved = [
        Relation(source_id=targets.get(start, start), kind=kind, target_id=targets.get(end, end))
        for start, kind, end in links.values_list("source", "kind", "target")
    ]
    kept = [link for link in moved if link.source_id != link.target_id]
    Relation.objects.bulk_create(kept, ignore_conflicts=True)
    return {link.source_id for link in moved}


def _move_loose_links(targets: Mapping[int, int]) -> None:
    links = LooseLink.objects.filter(source__in=targets).exclude(kind=LooseLink.Kind.SUCCESSOR)
    moved = [(targets[source], pk) for pk, source in links.values_list("pk", "source")]
    update_rows(LooseLink, ["source_id"], moved)
