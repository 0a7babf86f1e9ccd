"""A domain's records, read as the library's values."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from indexer.models import (
    Domain,
    Indexing,
    LabelKind,
    StoredRecord,
)
from indexer.services.db.bulk import batches
from indexer.services.records.contents import sources_of
from indexer.services.vocabulary.keyphrases import labels_by_keyphrase
from keyco.keyphrases import Keyphrase
from keyco.progress import Progress, silent
from keyco.records import Record

_BATCH = 500


def stored_records(
    domain: Domain, status: str = "", progress: Progress = silent
) -> Iterator[Record]:
    """Stream records in order of arrival, with their keyphrases and sources."""
    pks = list(records_with_status(domain, status).order_by("pk").values_list("pk", flat=True))
    former = labels_by_keyphrase(domain, LabelKind.FORMER)
    for number, batch in enumerate(batches(pks, _BATCH)):
        keyphrases = defaultdict(list)
        uses = Indexing.objects.filter(record__in=batch).values_list(
            "record", "keyphrase", "keyphrase__label", "keyphrase__uri"
        )
        for record, pk, label, uri in uses:
            # By its former labels, a writer knows the field that a keyphrase came from.
            keyphrases[record].append(Keyphrase(label, uri, tuple(former[pk])))
        sources = sources_of(batch)
        rows = StoredRecord.objects.filter(pk__in=batch).only(*StoredRecord.VALUE_FIELDS)
        for row in rows.order_by("pk"):
            yield row.as_value(keyphrases[row.pk], sources.get(row.pk))
        progress(number * _BATCH + len(batch), len(pks))


def records_with_status(domain: Domain, status: str) -> QuerySet[StoredRecord]:
    return domain.records.filter(status=status) if status else domain.records.all()
