"""Records' contents: their text, the language that a file stated, and their metadata.

Here a `Record`'s language is only the stated one. Call the writers inside `locking.locked`.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.db.models import F

from indexer.models import Domain, StoredRecord, StoredSource, StoredSuggestions
from indexer.services.db.bulk import among, batches, insert_rows, update_rows
from keyco.keyphrases import fold
from keyco.records import Record, Source
from keyco.text.identification import identify_language

_COLUMNS = [
    *("title", "abstract", "language", "identified_language", "metadata"),
    *("digest", "folded", "folded_source"),
]
# PostgreSQL indexes no value of more than 2,700 bytes.
_SOURCE_LENGTH = 600


def content_of(row: StoredRecord, source: Source | None = None) -> Record:
    return replace(row.as_value(source=source), language=row.language)


def sources_of(pks: Iterable[int]) -> dict[int, Source]:
    return {row.record_id: row.as_value() for row in StoredSource.objects.filter(pk__in=pks)}


def any_has_source(pks: Iterable[int]) -> bool:
    return any(StoredSource.objects.filter(pk__in=among(batch)).exists() for batch in batches(pks))


def insert_contents(domain: Domain, records: Iterable[tuple[Record, str]]) -> dict[str, int]:
    """Store new records, each with its status. Return their rows' ids, by identifier."""
    new = list(records)
    rows = [(record.id, domain.pk, status, *_columns(record)) for record, status in new]
    insert_rows(StoredRecord, ["identifier", "domain_id", "status", *_COLUMNS], rows)
    added = domain.records.filter(identifier__in=among(record.id for record, _ in new))
    return dict(added.values_list("identifier", "pk"))


def update_contents(records: Mapping[int, Record]) -> None:
    """Rewrite rows, by id, and drop the suggestions that were made for them."""
    rows = [(*_columns(record), None, pk) for pk, record in records.items()]
    update_rows(StoredRecord, [*_COLUMNS, "expected_f1"], rows)
    StoredSuggestions.objects.filter(record__in=records).delete()


def raise_versions(pks: Iterable[int]) -> None:
    StoredRecord.objects.filter(pk__in=pks).update(version=F("version") + 1)


def set_sources(sources: Mapping[int, Source | None]) -> None:
    StoredSource.objects.filter(record__in=sources).delete()
    insert_rows(
        StoredSource,
        ["record_id", "format", "subjects", "data", "read_as"],
        [
            (pk, each.format, each.subjects, each.data, json.dumps(dict(each.read_as)))
            for pk, each in sources.items()
            if each
        ],
    )


def _columns(record: Record) -> tuple[str, ...]:
    text = record.text
    return (
        record.title,
        record.abstract,
        record.language,
        "" if record.language else identify_language(text),
        json.dumps(dict(record.metadata), ensure_ascii=False),
        record.digest,
        fold(text),
        fold(" ".join(record.metadata.get("source", ())))[:_SOURCE_LENGTH],
    )
