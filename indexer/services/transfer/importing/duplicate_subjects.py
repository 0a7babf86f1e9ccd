"""Records that give one concept twice: by its URI, and by its label alone.

Among homonyms the label alone matches nothing, but beside the URI its meaning is plain.
"""

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery

from indexer.models import Domain, Indexing, Label, Review, StoredRecord
from indexer.services.db.bulk import batches
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import ShortTransactions
from indexer.services.vocabulary.matching import PREFERRED

_BATCH = 500


def drop_duplicate_subjects(transactions: ShortTransactions) -> None:
    """Keep the concept alone, whichever came first. A review stands as it is."""
    duplicates = _duplicates()
    found = [
        pk
        for batch in batches(_homonyms(transactions.domain))
        for pk in duplicates.filter(keyphrase__in=batch).values_list("pk", flat=True)
    ]
    for batch in batches(found, _BATCH):
        with transactions.begin():
            still = dict(duplicates.filter(pk__in=batch).values_list("pk", "record"))
            Indexing.objects.filter(pk__in=still).delete()
            records = StoredRecord.objects.filter(pk__in=still.values())
            records.update(version=F("version") + 1)
            log_changes(transactions.domain, records=records.values_list("identifier", flat=True))


def _homonyms(domain: Domain) -> list[int]:
    """Return the ids of the keyphrases that share their preferred label with another."""
    labels = Label.objects.filter(domain=domain, kind=PREFERRED)
    shared = labels.values("key").annotate(count=Count("*")).filter(count__gt=1)
    # As a subquery, this may be counted anew for each label of the domain.
    keys = list(shared.values_list("key", flat=True))
    return [
        pk
        for batch in batches(keys)
        for pk in labels.filter(key__in=batch).values_list("keyphrase", flat=True)
    ]


def _duplicates() -> QuerySet[Indexing]:
    own_label = Label.objects.filter(keyphrase=OuterRef("keyphrase"), kind=PREFERRED).values("key")
    uses = Indexing.objects.order_by().annotate(label=Subquery(own_label[:1]))
    concept = uses.filter(record=OuterRef("record"), label=OuterRef("label"), by_label=False)
    return uses.filter(
        Exists(concept.exclude(keyphrase__uri="").exclude(keyphrase__stated_label="")),
        ~Exists(Review.objects.standing().filter(record=OuterRef("record"))),
        keyphrase__kept_apart=False,
        by_label=True,
    )
