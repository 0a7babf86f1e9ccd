"""The keyphrases that people have already declined for a record."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from indexer.models import Review, StoredKeyphrase, StoredOmission
from indexer.services.db.bulk import among, batches
from indexer.services.vocabulary.names import redirected


def declined(records: Collection[int]) -> defaultdict[int, set[int]]:
    """Return those dismissed on a list, and those rejected or removed in a standing review.

    That passes to whatever they have since been merged into or deprecated for.
    """
    pairs = [pair for batch in batches(records) for pair in _pairs(batch)]
    heads = redirected({keyphrase for _, keyphrase in pairs})
    rows = StoredKeyphrase.objects.values_list("pk", "successor")
    successors = dict(
        row for batch in batches(set(heads.values())) for row in rows.filter(pk__in=among(batch))
    )
    found: defaultdict[int, set[int]] = defaultdict(set)
    for record, keyphrase in pairs:
        found[record].add(successors[heads[keyphrase]] or heads[keyphrase])
    return found


def _pairs(records: list[int]) -> Iterator[tuple[int, int]]:
    dismissals = StoredOmission.objects.filter(record__in=among(records), dismissed=True)
    yield from dismissals.values_list("record", "keyphrase")
    reviews = Review.objects.filter(record__in=among(records))
    undone = set(reviews.values_list("undoes", flat=True))
    for review in reviews.only("record", "undoes", "shown", "previous", "chosen"):
        if not (review.undoes_id or review.pk in undone):
            named = {each["keyphrase"] for each in review.shown if each["verdict"] == "rejected"}
            named |= {each["keyphrase"] for each in review.previous}
            named -= {None, *(each["keyphrase"] for each in review.chosen)}
            yield from ((review.record_id, keyphrase) for keyphrase in named)
