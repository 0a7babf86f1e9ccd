"""A domain's records, read as the library's values."""

from collections import defaultdict
from collections.abc import Iterator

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
    pks = list(records_with_status(domain, status).order_by("pk").values_list("pk", flat=True))
    known: dict[int, Keyphrase] = {}
    for number, batch in enumerate(batches(pks, _BATCH)):
        keyphrases = defaultdict(list)
        uses = list(Indexing.objects.filter(record__in=batch).values_list("record", "keyphrase"))
        known |= exported_keyphrases({pk for _, pk in uses} - known.keys())
        for record, pk in uses:
            keyphrases[record].append(known[pk])
        sources = sources_of(batch)
        rows = StoredRecord.objects.filter(pk__in=batch).only(*StoredRecord.VALUE_FIELDS)
        for row in rows.order_by("pk"):
            yield row.as_value(keyphrases[row.pk], sources.get(row.pk))
        progress(number * _BATCH + len(batch), len(pks))


def records_with_status(domain: Domain, status: str) -> QuerySet[StoredRecord]:
    return domain.records.filter(status=status) if status else domain.records.all()
