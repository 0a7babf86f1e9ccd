"""Finding records."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Prefetch, Q, QuerySet

from indexer.models import (
    DeliveredRecord,
    Domain,
    Indexing,
    Label,
    RecordEdit,
    RecordStatus,
    Review,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.db.trigrams import holding
from indexer.services.records.changed import undelivered
from indexer.services.vocabulary.search_terms import QUOTATION_MARKS, exact_forms, search_terms


@dataclass(frozen=True, slots=True)
class Search:
    """Records must meet every criterion that is not empty."""

    text: str = ""
    """Words and quoted phrases of the title or abstract, or a part of the id."""
    keyphrase: str = ""
    status: str = ""
    indexer: str = ""
    language: str = ""
    """That of its text. A text that is too short to tell is in the domain's."""
    source: str = ""
    """Words and quoted phrases of its journal, series or collection."""
    record_import: int | None = None
    """The number of an import that added or changed it, and has not been undone."""
    added_since: datetime | None = None
    added_before: datetime | None = None
    changed_since: datetime | None = None
    """These two bound the latest change of its keyphrases in keyco."""
    changed_before: datetime | None = None
    undelivered: bool = False
    delivery: int | None = None


def find_records(domain: Domain, search: Search) -> list[int]:
    """Return the ids of the matching records, newest first.

    Finding the words is the whole cost, so one pass gives both the count and every page.
    """
    # Naming every status leads SQLite to the index that visits the rows in their stored order.
    statuses = [search.status] if search.status else RecordStatus.values
    records = StoredRecord.objects.filter(status__in=statuses)
    if terms := search_terms(search.text):
        records = records.filter(holding(domain, terms, search.text.strip(f"{QUOTATION_MARKS} ")))
    # Each of these keeps to the domain by itself. Joined to each other, or to the domain's records,
    # one may be read anew for each row of the other.
    selections = []
    if search.keyphrase:
        uses = Indexing.objects.filter(keyphrase__in=_keyphrases(domain, search.keyphrase))
        selections.append(Q(pk__in=uses.values("record")))
    if search.indexer:
        reviews = Review.objects.standing_in(domain).filter(username=search.indexer)
        selections.append(Q(pk__in=reviews.values("record")))
    ids = records.values_list("pk", flat=True)
    found = [*(set(ids.filter(selection)) for selection in selections), *_filtered(domain, search)]
    if not selections and (terms or search.status or not found):
        found.append(set(ids.filter(domain=domain)))
    return sorted(set.intersection(*found), reverse=True)


def _filtered(domain: Domain, search: Search) -> Iterator[set[int]]:
    """Yield the records that pass each filter. An index gives them, without reading their rows."""
    ids = domain.records.values_list("pk", flat=True)
    if code := search.language:
        identified = [code, ""] if code == domain.language else [code]
        yield {
            *ids.filter(language=code),
            *ids.filter(language="", identified_language__in=identified),
        }
    if terms := search_terms(search.source):
        yield set(ids.filter(*(Q(folded_source__contains=term) for term in terms)))
    if added := _between("created_at", search.added_since, search.added_before):
        yield set(ids.filter(added))
    if changed := _between("changed_at", search.changed_since, search.changed_before):
        yield _records_of(domain.changed_records.filter(changed))
    if search.undelivered:
        yield _records_of(undelivered(domain))
    if search.record_import is not None:
        imports = domain.imports.filter(number=search.record_import).values_list("pk", flat=True)
        yield _records_of(RecordEdit.objects.filter(record_import__in=list(imports)))
    if search.delivery is not None:
        deliveries = domain.deliveries.filter(number=search.delivery).values_list("pk", flat=True)
        held = DeliveredRecord.objects.filter(delivery__in=list(deliveries))
        yield set(ids.filter(identifier__in=held.values("identifier")))


def _between(field: str, since: datetime | None, before: datetime | None) -> Q:
    bounds = {f"{field}__gte": since, f"{field}__lt": before}
    return Q(*((lookup, time) for lookup, time in bounds.items() if time))


def _records_of(rows: QuerySet[Any]) -> set[int]:
    return set(rows.order_by().values_list("record", flat=True))


def _keyphrases(domain: Domain, words: str) -> QuerySet[StoredKeyphrase]:
    """Return the keyphrase with this URI, else those with this label, else those that hold it."""
    if row := domain.keyphrases.filter(key=words, uri=words).first():
        return StoredKeyphrase.objects.filter(pk=row.redirect_id or row.pk)
    labels = Label.objects.filter(domain=domain)
    exact = labels.filter(folded__in=exact_forms(words))
    holding = labels.filter(*(Q(folded__contains=term) for term in search_terms(words)))
    found = exact if exact.exists() else holding
    return StoredKeyphrase.objects.filter(pk__in=found.values("keyphrase"))


def with_keyphrases(records: QuerySet[StoredRecord]) -> QuerySet[StoredRecord]:
    """Return the records with their `indexing`, and its keyphrases, loaded at once."""
    uses = Indexing.objects.select_related("keyphrase")
    return records.prefetch_related(Prefetch("indexing", uses))


def indexers(domain: Domain) -> list[str]:
    """Return the names of everyone who has reviewed in the domain."""
    names = (
        Review.objects.standing_in(domain).order_by("username").values_list("username", flat=True)
    )
    return list(names.distinct())


def text_languages(domain: Domain) -> set[str]:
    """Return the languages that the domain's records are in."""
    pairs = domain.records.values_list("language", "identified_language").distinct()
    return {stated or identified or domain.language for stated, identified in pairs}
