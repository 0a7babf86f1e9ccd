"""The learned method: retrieve a shortlist, compute its features, and rank it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from keyco.arrays import Floats, Ints, ranked, sums
from keyco.learning.batch import Batch
from keyco.learning.query import Query
from keyco.learning.rescoring.rescorer import rescored
from keyco.learning.rescoring.similarity import Similarity
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.methods.options import Options
from keyco.methods.wording import assigned, extracted
from keyco.suggestions import Suggestion


@dataclass(frozen=True, eq=False)
class Ranked:
    """One record's part of a shortlist. It yields its suggestions, best first."""

    shortlist: Shortlist
    record: int
    items: Ints
    """Best first."""
    probabilities: Floats
    """Those of all the shortlist's items."""
    expected_count: float
    """How many keyphrases the record is expected to have."""
    similarity: Similarity | None

    def __iter__(self) -> Iterator[Suggestion]:
        return map(self.suggestion, self.order.tolist())

    @cached_property
    def order(self) -> Ints:
        """Its items, but for a keyphrase that repeats a better one's finding."""
        is_keyphrase = self.shortlist.is_keyphrase.take(self.items)
        keyphrases = self.shortlist.keyphrases.take(self.items[is_keyphrase])
        repeated = is_keyphrase.copy()
        repeated[is_keyphrase] = self.shortlist.batch.repeated(keyphrases, self.record)
        return self.items[~repeated]

    def suggestion(self, item: int) -> Suggestion:
        batch, keyphrases = self.shortlist.batch, self.shortlist.keyphrases
        probability = round(self.probabilities.item(item), 4)
        if item < len(keyphrases):
            return assigned(batch, keyphrases.item(item), probability, self.record)
        return extracted(batch, self.shortlist.runs_of(item), probability, self.record)


def rank_all(batch: Batch) -> list[Ranked]:
    shortlist, probabilities, similarities = rescored(batch)
    order, _ = ranked(shortlist.records, probabilities)
    bounds = shortlist.records.take(order).searchsorted(range(len(batch) + 1)).tolist()
    counts = _expected_counts(batch, sums(shortlist.records, probabilities, len(batch))).tolist()
    return [
        Ranked(shortlist, at, order[first:after], probabilities, counts[at], similarities[at])
        for at, (first, after) in enumerate(pairwise(bounds))
    ]


def rank(query: Query, options: Options) -> Ranked:
    return rank_all(query)[0]


def _expected_counts(batch: Batch, totals: Floats) -> Floats:
    """Raise each sum of probabilities halfway to the domain's mean, as a shortlist misses some."""
    usual = (batch.model.uses.sum() + totals) / (batch.indexed + 1)
    counts: Floats = totals + np.maximum(usual - totals, 0) / 2
    return counts
