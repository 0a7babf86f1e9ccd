"""A domain's vocabulary and indexed records, read as the library's values."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import QuerySet

from indexer.models import (
    Domain,
    Indexing,
    KeyphraseStatus,
    Label,
    LabelKind,
    RecordStatus,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.db.bulk import batches
from indexer.services.vocabulary.deriving.codings import CODED, coded
from indexer.services.vocabulary.relations import relatives
from keyco.keyphrases import Keyphrase, Translation, handle_of
from keyco.records import Record

_BATCH = 500


def keyphrases_of(domain: Domain, ids: Collection[int] | None = None) -> Iterator[Keyphrase]:
    """Yield them all, or those with these ids. One that is redirected comes as a blank."""
    shown = domain.keyphrases.filter(redirect=None).values_list("pk", flat=True)
    for batch in batches(sorted(shown if ids is None else ids), _BATCH):
        found = dict(_keyphrases(batch))
        yield from (found.get(pk) or Keyphrase(listed=False, id=pk) for pk in batch)


def _keyphrases(ids: Collection[int]) -> Iterator[tuple[int, Keyphrase]]:
    synonyms, translations, links = defaultdict(list), defaultdict(list), relatives(ids)
    labels = Label.objects.filter(keyphrase__in=ids).exclude(kind=LabelKind.PREFERRED)
    named = labels.order_by("pk").values_list("keyphrase", "text", "language", "kind")
    for pk, text, language, kind in named:
        if language:
            translations[pk].append(Translation(language, text, kind == LabelKind.TRANSLATION))
        else:
            synonyms[pk].append(text)
    fields = "pk", "label", "uri", "status", "successor", "listed", "redirect", "thesaurus"
    rows = StoredKeyphrase.objects.filter(pk__in=ids).values_list(*fields, *CODED)
    for pk, label, uri, status, successor, listed, redirect, thesaurus, *coding in rows:
        value = Keyphrase(
            label,
            uri,
            synonyms=tuple(synonyms.get(pk, ())),
            broader=tuple(map(handle_of, sorted(links[pk].broader))),
            related=tuple(map(handle_of, sorted(links[pk].related))),
            deprecated=status == KeyphraseStatus.DEPRECATED,
            successor=handle_of(successor) if successor else "",
            excluded=status in (KeyphraseStatus.EXCLUDED, KeyphraseStatus.REJECTED),
            proposed=status == KeyphraseStatus.PROPOSED,
            listed=listed,
            id=pk,
            translations=tuple(translations.get(pk, ())),
            in_thesaurus=thesaurus is not None,
        )
        if not redirect:
            yield pk, coded(value, *coding)


def indexed_records(domain: Domain, identifiers: Collection[str] | None = None) -> Iterator[Record]:
    """Yield them all, or those with these identifiers. Their keyphrases are no more than ids."""
    if identifiers is None:
        indexed = domain.records.indexed()
        for pks in batches(sorted(indexed.values_list("pk", flat=True)), _BATCH):
            yield from _records(StoredRecord.objects.filter(pk__in=pks))
    else:
        for batch in batches(sorted(identifiers), _BATCH):
            yield from _records(domain.records.filter(identifier__in=batch))


def _records(rows: QuerySet[StoredRecord]) -> Iterator[Record]:
    # The status is read, not asked for: SQLite would scan the status index for a few records.
    found = list(rows.only("status", *StoredRecord.VALUE_FIELDS).order_by("pk"))
    keyphrases = defaultdict(list)
    uses = Indexing.objects.by_people().filter(record__in=[row.pk for row in found]).order_by()
    for record, keyphrase in uses.values_list("record", "keyphrase"):
        keyphrases[record].append(Keyphrase(id=keyphrase))
    for row in found:
        if row.status == RecordStatus.INDEXED:
            yield row.as_value(keyphrases[row.pk])
