"""How most records spell each keyphrase, which is its label if nobody else gives it one."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count, QuerySet

from indexer.models import Domain, Indexing, StoredKeyphrase
from indexer.services.db.bulk import batches, update_rows
from indexer.services.db.locking import ShortTransactions
from indexer.services.vocabulary.deriving.storing import derive_again
from keyco.matching import commonest


def respell_all(transactions: ShortTransactions) -> None:
    """Count the spellings once at the end of an import, not at each of its batches."""
    outdated = _corrections(transactions.domain.keyphrases.all())
    for batch in batches(outdated, 2000):
        with transactions.begin():
            respell(transactions.domain, batch)


def respell(domain: Domain, ids: Collection[int]) -> None:
    corrections = _corrections(StoredKeyphrase.objects.filter(pk__in=ids)) if ids else {}
    update_rows(
        StoredKeyphrase, ["spelling"], [(text, pk) for pk, (_, text) in corrections.items()]
    )
    derive_again(domain, [key for key, _ in corrections.values()])


def _corrections(rows: QuerySet[StoredKeyphrase]) -> dict[int, tuple[str, str]]:
    """Return the key and the right spelling of each that is wrong. Unused labels keep theirs."""
    uses = Indexing.with_duplicates.filter(chosen__in=rows).order_by()
    votes: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for pk, spelling, count in uses.values_list("chosen", "spelling").annotate(Count("pk")):
        votes[pk] |= {spelling: count} if spelling else {}
    stored = rows.order_by("pk").values_list("pk", "key", "uri", "spelling")
    return {
        pk: (key, best)
        for pk, key, uri, spelling in stored
        if pk in votes and (best := commonest(votes[pk])) != spelling and (best or uri)
    }
