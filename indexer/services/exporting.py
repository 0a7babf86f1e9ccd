"""A domain's records and vocabulary, as the library's values and as files."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from django.db.models import QuerySet

import keyco.keyphrases
import keyco.records
from indexer.models import Domain, Indexing, Keyphrase, Label, Record, Relation, Source
from indexer.services.bulk import batches
from indexer.services.keyphrases import vocabulary_of
from keyco.errors import KeycoError
from keyco.formats import Refusal, write_records, write_vocabulary
from keyco.progress import Progress, silent

_BATCH = 500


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
    bare = rows.filter(status=Record.Status.INDEXED, indexing=None)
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


def stored_records(
    domain: Domain, status: str = "", progress: Progress = silent
) -> Iterator[keyco.records.Record]:
    """Stream records in order of arrival, with their keyphrases and sources."""
    pks = list(records_with_status(domain, status).order_by("pk").values_list("pk", flat=True))
    former = _labels(domain, Label.Kind.FORMER)
    for number, batch in enumerate(batches(pks, _BATCH)):
        keyphrases = defaultdict(list)
        uses = Indexing.objects.filter(record__in=batch).values_list(
            "record", "keyphrase", "keyphrase__label", "keyphrase__uri"
        )
        for record, pk, label, uri in uses:
            # By its former labels, a writer knows the field that a keyphrase came from.
            keyphrases[record].append(keyco.keyphrases.Keyphrase(label, uri, tuple(former[pk])))
        sources = {row.record_id: row.as_value() for row in Source.objects.filter(pk__in=batch)}
        texts = Record.objects.filter(pk__in=batch).order_by("pk")
        for pk, identifier, title, abstract, language in texts.values_list(
            "pk", "identifier", "title", "abstract", "language"
        ):
            yield keyco.records.Record(
                identifier,
                title,
                abstract,
                language or domain.language,
                tuple(keyphrases[pk]),
                sources.get(pk),
            )
        progress(number * _BATCH + len(batch), len(pks))


def records_with_status(domain: Domain, status: str) -> QuerySet[Record]:
    return domain.records.filter(status=status) if status else domain.records.all()


def exported_keyphrases(domain: Domain) -> QuerySet[Keyphrase]:
    """Return what the domain stands by, which leaves out proposals that nobody has approved."""
    return vocabulary_of(domain).exclude(status=Keyphrase.Status.PROPOSED)


def _vocabulary(domain: Domain) -> Iterator[keyco.keyphrases.Keyphrase]:
    rows = exported_keyphrases(domain)
    keys = dict(rows.values_list("pk", "key"))
    synonyms = _labels(domain, Label.Kind.SYNONYM, Label.Kind.FORMER)
    links = defaultdict(list)
    relations = Relation.objects.filter(source__domain=domain).order_by("target__key")
    for source, kind, target in relations.values_list("source", "kind", "target"):
        if target in keys:
            links[source, kind].append(keys[target])
    for row in rows.order_by("pk").iterator():
        yield keyco.keyphrases.Keyphrase(
            row.label,
            row.uri,
            synonyms=tuple(dict.fromkeys(synonyms.get(row.pk, ()))),
            note=row.note,
            notation=row.notation,
            broader=tuple(links.get((row.pk, Relation.Kind.BROADER), ())),
            related=tuple(links.get((row.pk, Relation.Kind.RELATED), ())),
            deprecated=row.status == Keyphrase.Status.DEPRECATED,
            successor=keys.get(row.successor_id or 0, ""),
        )


def _labels(domain: Domain, *kinds: str) -> defaultdict[int, list[str]]:
    found = defaultdict(list)
    labels = Label.objects.filter(domain=domain, kind__in=kinds).order_by("pk")
    for pk, text in labels.values_list("keyphrase", "text"):
        found[pk].append(text)
    return found
