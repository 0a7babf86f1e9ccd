"""Finding records."""

from dataclasses import dataclass

from django.db.models import Prefetch, Q, QuerySet

from indexer.models import (
    Domain,
    Indexing,
    Label,
    RecordStatus,
    Review,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.vocabulary.search_terms import QUOTATION_MARKS, exact_forms, search_terms


@dataclass(frozen=True, slots=True)
class Search:
    """Records must meet every criterion that is not empty."""

    text: str = ""
    """Words and quoted phrases of the title or abstract, or a part of the id."""
    keyphrase: str = ""
    status: str = ""
    indexer: str = ""


def find_records(domain: Domain, search: Search) -> list[int]:
    """Return the ids of the matching records, newest first.

    Reading the texts is the whole cost, so one pass gives both the count and every page.
    """
    # Naming every status leads SQLite to the index that visits the rows in their stored order.
    statuses = [search.status] if search.status else RecordStatus.values
    records = StoredRecord.objects.filter(status__in=statuses)
    if terms := search_terms(search.text):
        in_text = Q(*(Q(folded__contains=term) for term in terms))
        in_id = Q(identifier__icontains=search.text.strip(f"{QUOTATION_MARKS} "))
        records = records.filter(in_text | in_id)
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
    found = [set(ids.filter(selection)) for selection in selections or [Q(domain=domain)]]
    return sorted(set.intersection(*found), reverse=True)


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
