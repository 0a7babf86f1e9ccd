"""Re-ranking features: how each of the first pass's top k relates to its record's other items."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from keyco.arrays import (
    Columns,
    Entries,
    Floats,
    Ints,
    counted,
    distinct,
    keyed,
    maxima,
    pairs_within,
    ranked,
    sums,
)

TOP_K = 40


class Cooccurrence(NamedTuple):
    """The indexed records and the words that items share. The first three have shape (items,)."""

    records: Ints
    """Whose each item is."""
    keyphrases: Ints
    """-1 for a phrase."""
    uses: Floats
    shared_records: Callable[[Ints], Floats]
    """From keyphrases of shape (sets, k), how many records carry both of two; (sets, k, k)."""
    indexed: int
    word_items: Ints
    """With `word_stems`: the item and the stem of each of the items' words."""
    word_stems: Ints


class TopItems:
    """Each record's k likeliest items, best first, and their cells in a table of (records, k)."""

    def __init__(self, cooccurrence: Cooccurrence, probabilities: Floats) -> None:
        order, ranks = ranked(cooccurrence.records, probabilities)
        self.items, self.ranks = order[ranks < TOP_K], ranks[ranks < TOP_K]
        self.records = cooccurrence.records.take(self.items)
        self.cells = self.records * TOP_K + self.ranks
        self.probabilities = probabilities.take(self.items)
        self.totals = sums(cooccurrence.records, probabilities, 0)
        """The sum of all the probabilities, for each record."""

    def table(self, values: Floats | Ints, blank: int = 0) -> Entries:
        """Lay out a value for each top item in shape (records, k)."""
        table = np.full((len(self.totals), TOP_K), blank, values.dtype)
        table.put(self.cells, values)
        return table


def reranking(cooccurrence: Cooccurrence, top: TopItems) -> Columns:
    """Return columns with an entry for each top item."""
    own = top.probabilities
    return {
        "logit": np.log(own / (1 - own + 1e-6) + 1e-6),
        "probability": own,
        "rank": np.log1p(top.ranks),
        "expected_keyphrases": np.log(top.totals + 0.1).take(top.records),
        **_shared_records(cooccurrence, top),
        **_shared_words(cooccurrence, top),
    }


def _shared_records(cooccurrence: Cooccurrence, top: TopItems) -> Columns:
    """P(it | other), P(other | it) and their pointwise mutual information, all smoothed.

    Each is weighted by the other top item's probability, and summed over the others.
    """
    shared = cooccurrence.shared_records(top.table(cooccurrence.keyphrases.take(top.items), -1))
    uses = top.table(cooccurrence.uses.take(top.items))
    own_uses, uses = uses[:, :, None], uses[:, None, :]
    others = top.table(top.probabilities)[:, None, :] * ~np.eye(TOP_K, dtype=np.bool_)
    given_other = shared / (uses + 1) * others
    expected = own_uses * uses / (cooccurrence.indexed + 1)
    tables = {
        "given_others": np.sqrt(given_other.sum(axis=2)),
        "given_best_other": given_other.max(axis=2),
        "others_given_it": np.sqrt((shared / (own_uses + 1) * others).sum(axis=2)),
        "mutual_information": (np.log((shared + 0.5) / (expected + 0.5)) * others).sum(axis=2),
    }
    return {name: table.take(top.cells) for name, table in tables.items()}


def _shared_words(cooccurrence: Cooccurrence, top: TopItems) -> Columns:
    """The highest and the total probability of the top items that share stems with each.

    They are taken apart by whether their set of stems equals, contains, lies in or overlaps its.
    """
    count, places = len(top.items), np.full(len(cooccurrence.records), -1)
    places[top.items] = np.arange(count)
    places = places.take(cooccurrence.word_items)
    stems, places = cooccurrence.word_stems[places >= 0], places[places >= 0]
    words = distinct(keyed(top.records.take(places), stems) << 16 | places)
    places = words & 0xFFFF
    first, second = (places.take(each) for each in pairs_within(words >> 16))
    pairs, shared = counted(np.append(first << 16 | second, second << 16 | first))
    one, other, lengths = pairs >> 16, pairs & 0xFFFF, np.bincount(places, minlength=count)
    relations = 2 * (shared < lengths.take(one)) + (shared < lengths.take(other))
    cells, others = relations * count + one, top.probabilities.take(other)
    highest = maxima(cells, others, 4 * count).reshape(4, -1)
    total = sums(cells, others, 4 * count).reshape(4, -1)
    return {
        "max_equal": highest[0],
        "max_superset": highest[1],
        "max_subset": highest[2],
        "max_overlapping": highest[3],
        "sum_supersets": total[1],
        "sum_subsets": total[2],
        "sum_overlapping": total[3],
    }
