"""A domain's records, read as the library's values."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from django.db.models import QuerySet

from indexer.models import (
    Domain,
    Indexing,
    StoredRecord,
)
from indexer.services.db.bulk import batches
from indexer.services.records.contents import sources_of
from indexer.services.vocabulary.values import exported_keyphrases
from keyco.keyphrases import Keyphrase
from keyco.progress import Progress, silent
from keyco.records import Record

_BATCH = 500


def stored_records(
    domain: Domain, status: str = "", progress: Progress = silent
) -> Iterator[Record]:
    """Stream records in order of arrival, with their keyphrases and sources."""
    yield from read_records(
        records_with_status(domain, status).values_list("pk", flat=True), progress
    )


def read_records(ids: Iterable[int], progress: Progress = silent) -> Iterator[Record]:
    """Likewise for these rows. One that has been deleted is left out."""
    pks = sorted(ids)
    known: dict[int, Keyphrase] = {}
    for number, batch in enumerate(batches(pks, _BATCH)):
        keyphrases, sources = keyphrases_of(batch, known), sources_of(batch)
        rows = StoredRecord.objects.filter(pk__in=batch).only(*StoredRecord.VALUE_FIELDS)
        for row in rows.order_by("pk"):
            yield row.as_value(keyphrases[row.pk], sources.get(row.pk))
        progress(number * _BATCH + len(batch), len(pks))


def keyphrases_of(
    records: Collection[int], known: dict[int, Keyphrase]
) -> defaultdict[int, list[Keyphrase]]:
    """Return each record's keyphrases. Those that were not `known` yet are added to that."""
    uses = list(Indexing.objects.filter(record__in=records).values_list("record", "keyphrase"))
    known |= exported_keyphrases({pk for _, pk in uses} - known.keys())
    keyphrases = defaultdict(list)
    for record, pk in uses:
        keyphrases[record].append(known[pk])
    return keyphrases


def records_with_status(domain: Domain, status: str) -> QuerySet[StoredRecord]:
    return domain.records.filter(status=status) if status else domain.records.all()
