"""A domain's records and vocabulary, written to files."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from django.db.models import QuerySet

from indexer.models import (
    Domain,
    KeyphraseStatus,
    LabelKind,
    RecordStatus,
    Relation,
    RelationKind,
    StoredKeyphrase,
)
from indexer.services.records.reading import records_with_status, stored_records
from indexer.services.vocabulary.keyphrases import labels_by_keyphrase, vocabulary_of
from keyco.errors import KeycoError
from keyco.formats import Refusal, write_records, write_vocabulary
from keyco.keyphrases import Keyphrase
from keyco.progress import Progress, silent


def export_records(
    domain: Domain,
    file: IO[bytes],
    format: str,
    *,
    filename: str = "",
    status: str = "",
    progress: Progress = silent,
) -> list[Refusal]:
    """Write the records, or those of one status. Return those that the format cannot hold.

    If it can hold none, that is an error, so that an empty file does not take another's place.
    """
    rows = records_with_status(domain, status)
    bare = rows.filter(status=RecordStatus.INDEXED, indexing=None)
    refusals = write_records(
        stored_records(domain, status, progress),
        file,
        format,
        filename=filename,
        language=domain.language,
        emptied=set(bare.values_list("identifier", flat=True)),
    )
    if refusals and len(refusals) >= rows.count():
        raise KeycoError(f"no record can be written: {refusals[0]}")
    return refusals


def export_vocabulary(
    domain: Domain, file: IO[bytes], format: str, *, filename: str = ""
) -> list[Refusal]:
    keyphrases = _vocabulary(domain)
    return write_vocabulary(keyphrases, file, format, filename=filename, language=domain.language)


def exported_keyphrases(domain: Domain) -> QuerySet[StoredKeyphrase]:
    """Return what the domain stands by, which leaves out proposals that nobody has approved."""
    return vocabulary_of(domain).exclude(status=KeyphraseStatus.PROPOSED)


def _vocabulary(domain: Domain) -> Iterator[Keyphrase]:
    rows = exported_keyphrases(domain)
    keys = dict(rows.values_list("pk", "key"))
    synonyms = labels_by_keyphrase(domain, LabelKind.SYNONYM, LabelKind.FORMER)
    links = defaultdict(list)
    relations = Relation.objects.filter(source__domain=domain).order_by("target__key")
    for source, kind, target in relations.values_list("source", "kind", "target"):
        if target in keys:
            links[source, kind].append(keys[target])
    for row in rows.order_by("pk").iterator():
        yield Keyphrase(
            row.label,
            row.uri,
            synonyms=tuple(dict.fromkeys(synonyms.get(row.pk, ()))),
            note=row.note,
            notation=row.notation,
            broader=tuple(links.get((row.pk, RelationKind.BROADER), ())),
            related=tuple(links.get((row.pk, RelationKind.RELATED), ())),
            deprecated=row.status == KeyphraseStatus.DEPRECATED,
            successor=keys.get(row.successor_id or 0, ""),
        )
