"""Moving records from one keyphrase to another. Call these inside `bulk.locked`."""

from collections.abc import Iterable

from django.db.models import F, Q, QuerySet

from indexer.models import Domain, Indexing, Keyphrase, Record, Relation
from indexer.services.bulk import batches
from indexer.services.changes import log_changes
from indexer.services.keyphrases import add_labels
from indexer.services.matching import FORMER, FORMER_URI, PREFERRED, SYNONYM
from keyco.keyphrases import label_key


def log_succession(domain: Domain, keyphrases: Iterable[int]) -> None:
    """Log keyphrases whose records now count for another, with those that they succeed."""
    found: set[int] = set()
    fresh = set(keyphrases)
    while fresh:
        found |= fresh
        rows = Keyphrase.objects.values_list("pk", flat=True)
        fresh = {pk for batch in batches(fresh) for pk in rows.filter(successor__in=batch)} - found
    uses = Indexing.objects.order_by().values_list("record__identifier", flat=True)
    records = {each for batch in batches(found) for each in uses.filter(keyphrase__in=batch)}
    log_changes(domain, records=sorted(records), keyphrases=sorted(found))


def move_uses(uses: QuerySet[Indexing], target: Keyphrase) -> None:
    """Give `target` the place of these uses on their records."""
    records = Record.objects.filter(pk__in=uses.values("record"))
    identifiers = list(records.values_list("identifier", flat=True))
    records.update(version=F("version") + 1)
    uses.filter(record__in=target.indexing.values("record")).delete()
    uses.update(keyphrase=target)
    log_changes(target.domain, records=identifiers, keyphrases=[target.pk])


def absorb(source: Keyphrase, target: Keyphrase) -> None:
    """Hand a keyphrase's records, other labels and relations to another, and delete it."""
    log_succession(source.domain, [source.pk])
    move_uses(source.indexing.all(), target)
    if source.listed:
        Keyphrase.objects.filter(pk=target.pk).update(listed=True)
    others = source.labels.exclude(kind=PREFERRED)
    held = target.labels.values("key")
    others.exclude(kind=SYNONYM, key__in=held).update(keyphrase=target)
    neighbours = _move_relations(source, target)
    if source.pk in successors(target):
        # It was deprecated in favour of what it now is.
        row = Keyphrase.objects.filter(pk=target.pk)
        row.update(status=source.status, successor=source.successor)
    source.predecessors.update(successor=target)
    log_changes(target.domain, keyphrases=[source.pk, target.pk, *neighbours])
    source.delete()


def successors(keyphrase: Keyphrase) -> list[int]:
    """Return the ids of its successor, of that one's successor, and so on."""
    rows = Keyphrase.objects.values_list("successor", flat=True)
    chain: list[int] = []
    current = keyphrase.pk
    while (current := rows.get(pk=current)) is not None and current not in chain:
        chain.append(current)
    return chain


def remember(keyphrase: Keyphrase, label: str, uri: str = "") -> None:
    """Let imports that bring this label or URI find the keyphrase."""
    keyphrase.labels.filter(kind=FORMER, key=label_key(label)).delete()
    add_labels(keyphrase.domain, [(keyphrase.pk, FORMER, label), (keyphrase.pk, FORMER_URI, uri)])


def _move_relations(source: Keyphrase, target: Keyphrase) -> set[int]:
    links = Relation.objects.filter(Q(source=source) | Q(target=source))
    swap = {source.pk: target.pk}
    moved = [
        Relation(source_id=swap.get(start, start), kind=kind, target_id=swap.get(end, end))
        for start, kind, end in links.values_list("source", "kind", "target")
    ]
    kept = [link for link in moved if link.source_id != link.target_id]
    Relation.objects.bulk_create(kept, ignore_conflicts=True)
    return {link.source_id for link in kept}
