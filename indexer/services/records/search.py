"""Finding records."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet, Subquery

from indexer.models import (
    ChangedRecord,
    DeliveredRecord,
    Domain,
    Indexing,
    Label,
    RecordEdit,
    Review,
    StoredRecord,
)
from indexer.services.db.bulk import among, distinct_values
from indexer.services.db.selections import (
    Access,
    RecordSelection,
    intersection,
    of_records,
    of_rows,
)
from indexer.services.db.trigrams import holding
from indexer.services.vocabulary.keyphrases import find
from indexer.services.vocabulary.search_terms import bare, exact_forms, search_terms
from indexer.services.vocabulary.searching import with_words
from indexer.services.vocabulary.summaries import summaries_of
from keyco.keyphrases import Keyphrase
from keyco.thesauri.minted_uris import minted_label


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


def find_records(domain: Domain, search: Search, limit: int | None = None) -> list[int]:
    """Return the ids of the matching records, newest first. A `limit` also limits the work."""
    return intersection(domain, list(_selections(domain, search)), limit)


def _selections(domain: Domain, search: Search) -> Iterator[RecordSelection]:
    """Yield one for each criterion. The words come last, since checking them reads the texts."""
    if search.keyphrase:
        yield _carrying(_keyphrases(domain, search.keyphrase))
    if search.record_import is not None:
        number = domain.imports.filter(number=search.record_import).values_list("pk", flat=True)
        yield of_rows(
            RecordEdit.objects.filter(record_import=number.first() or 0), Q(), Access.ORDERED
        )
    if search.undelivered:
        undelivered = ChangedRecord.objects.filter(undelivered=True)
        yield of_rows(undelivered, Q(domain=domain), Access.ORDERED)
    if changed := _between("changed_at", search.changed_since, search.changed_before):
        yield of_rows(ChangedRecord.objects.filter(changed), Q(domain=domain), Access.SORTED)
    if search.indexer:
        reviews = Review.objects.standing_in(domain).filter(username=search.indexer).distinct()
        yield of_rows(reviews, Q(), Access.ORDERED)
    if search.delivery is not None:
        yield _delivered_in(domain, search.delivery)
    if search.status:
        yield of_records(domain, Q(status=search.status))
    if condition := _language_source_and_arrival(domain, search):
        yield of_records(domain, condition)
    if terms := search_terms(search.text):
        yield holding(domain, terms, bare(search.text))


def _language_source_and_arrival(domain: Domain, search: Search) -> Q:
    """Return the criteria that the index `records_by_arrival` covers."""
    condition = _between("created_at", search.added_since, search.added_before)
    if code := search.language:
        identified = [code, ""] if code == domain.language else [code]
        condition &= Q(language=code) | Q(language="", identified_language__in=identified)
    return condition & Q(*(Q(folded_source__contains=term) for term in search_terms(search.source)))


def _between(field: str, since: datetime | None, before: datetime | None) -> Q:
    bounds = {f"{field}__gte": since, f"{field}__lt": before}
    return Q(*((lookup, time) for lookup, time in bounds.items() if time))


def _delivered_in(domain: Domain, number: int) -> RecordSelection:
    delivery = domain.deliveries.filter(number=number).values_list("pk", flat=True).first()
    held = DeliveredRecord.objects.filter(delivery=delivery or 0)
    record = domain.records.filter(identifier=OuterRef("identifier")).values("pk")
    listing = of_rows(held.annotate(record=Subquery(record)), Q(), Access.SORTED)
    checking = of_records(domain, Q(Exists(held.filter(identifier=OuterRef("identifier")))))
    return replace(listing, among=checking.among)


def _carrying(keyphrases: set[int]) -> RecordSelection:
    def carriers(records: list[int]) -> list[int]:
        # SQLite would look each record up once for each keyphrase.
        uses = Indexing.objects.filter(record__in=among(records)).order_by()
        return [
            record for record, pk in uses.values_list("record", "keyphrase") if pk in keyphrases
        ]

    uses = Indexing.objects.filter(keyphrase__in=among(keyphrases)).distinct()
    return replace(of_rows(uses, Q(), Access.SORTED), among=carriers)


def _keyphrases(domain: Domain, words: str) -> set[int]:
    """Return the keyphrase with this URI, else those with this label, else those that hold it."""
    if row := domain.keyphrases.filter(key=words, uri=words).first():
        return {row.redirect_id or row.pk}
    if label := minted_label(words):
        return {row.pk} if (row := find(domain, Keyphrase(label))) else set()
    exact = Label.objects.filter(domain=domain, folded__in=exact_forms(words))
    in_part = summaries_of(domain).filter(with_words(search_terms(words)))
    return set(exact.values_list("keyphrase", flat=True) or in_part.values_list("pk", flat=True))


def with_keyphrases(records: QuerySet[StoredRecord]) -> QuerySet[StoredRecord]:
    """Return the records with their `indexing`, and its keyphrases, loaded at once."""
    uses = Indexing.objects.select_related("keyphrase")
    return records.prefetch_related(Prefetch("indexing", uses))


def indexers(domain: Domain) -> list[str]:
    """Return the names of everyone who has reviewed in the domain."""
    return distinct_values(Review.objects.standing_in(domain), "username")


def text_languages(domain: Domain) -> set[str]:
    """Return the languages that the domain's records are in."""
    stated = distinct_values(domain.records.all(), "language")
    identified = distinct_values(domain.records.filter(language=""), "identified_language")
    return {*filter(None, stated), *(code or domain.language for code in identified)}
