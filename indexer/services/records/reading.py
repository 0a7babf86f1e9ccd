"""A domain's records, read as the library's values."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.timezone import localdate

from indexer.models import (
    AutomaticRun,
    Domain,
    Indexing,
    StoredRecord,
)
from indexer.services.db.bulk import among, batches
from indexer.services.records.contents import sources_of
from indexer.services.vocabulary.values import exported_keyphrases
from keyco.keyphrases import Keyphrase
from keyco.progress import Progress, silent
from keyco.records import Provenance, Record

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
        (keyphrases, provenances), sources = keyphrases_of(batch, known), sources_of(batch)
        rows = StoredRecord.objects.filter(pk__in=batch).only(*StoredRecord.VALUE_FIELDS)
        for row in rows.order_by("pk"):
            record = row.as_value(keyphrases[row.pk], sources.get(row.pk))
            yield replace(record, provenance=made) if (made := provenances.get(row.pk)) else record
        progress(number * _BATCH + len(batch), len(pks))


def keyphrases_of(
    records: Collection[int], known: dict[int, Keyphrase]
) -> tuple[defaultdict[int, list[Keyphrase]], dict[int, Provenance]]:
    """Return each record's keyphrases, and each automatic record's provenance.

    One query reads both, so that machine-made keyphrases never go without their mark. Those that
    were not `known` yet are added to that.
    """
    rows = Indexing.objects.filter(record__in=records)
    uses = list(rows.values_list("record", "keyphrase", "run", "probability"))
    known |= exported_keyphrases({pk for _, pk, *_ in uses} - known.keys())
    keyphrases, scores, runs = defaultdict(list), defaultdict(list), {}
    for record, pk, run, probability in uses:
        keyphrases[record].append(known[pk])
        if run:
            scores[record].append(probability or 0)
            runs[record] = run
    found = AutomaticRun.objects.filter(pk__in=set(runs.values()))
    days = {pk: localdate(start) for pk, start in found.values_list("pk", "started_at")}
    return keyphrases, {pk: Provenance(days[run], tuple(scores[pk])) for pk, run in runs.items()}


def of_domain(domain: Domain, records: QuerySet[StoredRecord], ids: list[int]) -> list[int]:
    """Return those of the ids that are among `records`, and the domain's."""
    # The domain is read, not asked for: a planner would scan its index for each batch.
    rows = records.filter(pk__in=among(ids)).values_list("pk", "domain")
    return [pk for pk, owner in rows if owner == domain.pk]


def records_with_status(domain: Domain, status: str) -> QuerySet[StoredRecord]:
    return domain.records.filter(status=status) if status else domain.records.all()
