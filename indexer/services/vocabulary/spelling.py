"""How most records spell and code each keyphrase, which holds if nobody else says otherwise."""

from collections import Counter, defaultdict
from collections.abc import Collection

from django.db.models import Count

from indexer.models import Domain, Indexing, StoredKeyphrase
from indexer.services.db.bulk import among, batches, update_rows
from indexer.services.db.locking import ShortTransactions
from indexer.services.vocabulary.deriving.storing import derive_again
from keyco.codings import commonest_coding
from keyco.matching import commonest


def respell_all(transactions: ShortTransactions, *, mark: bool = True) -> None:
    """Count the spellings once at the end of an import, not at each of its batches."""
    domain = transactions.domain
    uses = Indexing.with_duplicates.filter(chosen__domain=domain).order_by()
    ids = set(uses.values_list("chosen", flat=True).distinct())
    ids.update(domain.keyphrases.exclude(coding="").values_list("pk", flat=True))
    outdated = [pk for batch in batches(sorted(ids)) for pk in _corrections(batch)]
    for batch in batches(outdated, 2000):
        with transactions.begin():
            respell(domain, batch, mark=mark)


def respell(domain: Domain, ids: Collection[int], *, mark: bool = True) -> None:
    corrections = _corrections(ids) if ids else {}
    rows = [(spelling, coding, pk) for pk, (_, spelling, coding) in corrections.items()]
    update_rows(StoredKeyphrase, ["spelling", "coding"], rows)
    derive_again(domain, [key for key, *_ in corrections.values()], mark=mark)


def _corrections(ids: Collection[int]) -> dict[int, tuple[str, str, str]]:
    """Return the key, spelling and coding of each that is wrong. An unused label stays.

    Machine-made uses count only for a keyphrase that has no others.
    """
    uses = Indexing.with_duplicates.filter(chosen__in=among(ids)).order_by()
    spellings: defaultdict[int, dict[str, int]] = defaultdict(dict)
    codings: defaultdict[int, Counter[str]] = defaultdict(Counter)
    votes = uses.values_list("chosen", "spelling", "coding").annotate(Count("pk"))
    by_people = list(votes.filter(run=None))
    chosen = {pk for pk, *_ in by_people}
    by_machines = [vote for vote in votes.exclude(run=None) if vote[0] not in chosen]
    for pk, spelling, coding, count in by_people + by_machines:
        counts = spellings[pk]
        if spelling:
            counts[spelling] = counts.get(spelling, 0) + count
        if coding:
            codings[pk][coding] += count
    corrections = {}
    rows = StoredKeyphrase.objects.filter(pk__in=among(ids)).order_by("pk")
    stored = rows.values_list("pk", "key", "uri", "matches", "spelling", "coding")
    for pk, key, uri, matches, *old in stored:
        # A spelling that decides for a concept is that concept's, not the free term's.
        own = {text: count for text, count in spellings.get(pk, {}).items() if text not in matches}
        best = commonest(own or spellings[pk]) if pk in spellings else old[0]
        new = [best if best or uri else old[0], commonest_coding(codings.get(pk, {}))]
        if new != old:
            corrections[pk] = (key, new[0], new[1])
    return corrections
