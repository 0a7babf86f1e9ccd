"""The learned method: retrieve a shortlist, compute its features, and rank it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyco.arrays import Floats, Ints
from keyco.learning.query import Query
from keyco.learning.rescoring.rescorer import rescored
from keyco.learning.rescoring.similarity import Similarity
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.methods.options import Options
from keyco.methods.wording import assigned, extracted
from keyco.suggestions import Suggestion


@dataclass(frozen=True, eq=False)
class Ranked:
    """A shortlist with each item's probability. It yields its suggestions, best first."""

    shortlist: Shortlist
    probabilities: Floats
    similarity: Similarity | None = None

    def __iter__(self) -> Iterator[Suggestion]:
        return map(self.suggestion, self.order.tolist())

    @cached_property
    def order(self) -> Ints:
        """The items, best first, but for a keyphrase that repeats a better one's finding."""
        order = (-self.probabilities).argsort(kind="stable")
        keyphrases = self.shortlist.keyphrases
        places = (order < len(keyphrases)).nonzero()[0]
        repeated = self.shortlist.query.repeated(keyphrases.take(order.take(places)))
        return np.delete(order, places[repeated])

    def suggestion(self, item: int) -> Suggestion:
        query, keyphrases = self.shortlist.query, self.shortlist.keyphrases
        probability = round(float(self.probabilities[item]), 4)
        if item < len(keyphrases):
            return assigned(query, int(keyphrases[item]), probability)
        return extracted(query, self.shortlist.runs_of(item), probability)

    @property
    def expected_count(self) -> float:
        """The record's number of keyphrases: the sum of all the probabilities.

        As the shortlist misses some, it is raised halfway to the domain's mean.
        """
        query, expected = self.shortlist.query, float(self.probabilities.sum())
        usual = float(query.uses.sum() + expected) / (query.records + 1)
        return expected + max(usual - expected, 0) / 2


def rank_all(queries: Sequence[Query]) -> list[Ranked]:
    return [Ranked(*each) for each in rescored(queries)]


def rank(query: Query, options: Options) -> Ranked:
    return rank_all([query])[0]
