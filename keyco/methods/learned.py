"""The learned method: a shortlist, evidence about each item, and a ranker that weighs it."""

from collections.abc import Iterator
from typing import NamedTuple

from keyco.arrays import Floats, Ints
from keyco.learning.query import Query
from keyco.learning.ranking import case_of, probabilities
from keyco.learning.shortlist import Shortlist, make_shortlist
from keyco.methods.options import Options
from keyco.methods.wording import assigned, extracted
from keyco.suggestions import Suggestion


class Ranked(NamedTuple):
    shortlist: Shortlist
    chances: Floats

    @property
    def order(self) -> Ints:
        return (-self.chances).argsort(kind="stable")

    def suggestion(self, item: int) -> Suggestion:
        query, keyphrases = self.shortlist.query, self.shortlist.keyphrases
        chance = round(float(self.chances[item]), 4)
        if item < len(keyphrases):
            return assigned(query, int(keyphrases[item]), chance)
        return extracted(query, self.shortlist.runs_of(item), chance)

    def expected_f1(self, count: int) -> float:
        """Return the F1 that the best `count` suggestions should reach.

        The record's number of keyphrases is taken as halfway between what the shortlist promises
        and what is usual in the domain, since the shortlist misses some.
        """
        query, promised = self.shortlist.query, float(self.chances.sum())
        usual = (query.uses.sum() + promised) / (query.records + 1)
        right = self.chances[self.order[:count]].sum()
        wanted = promised + max(usual - promised, 0) / 2
        return round(float(2 * right / (count + wanted)), 4) if count else 0.0


def weigh(query: Query) -> Ranked:
    shortlist = make_shortlist(query)
    return Ranked(shortlist, probabilities(query.model.ranker, case_of(shortlist)))


class Suggestions(Iterator[Suggestion]):
    """The suggestions, best first, with the ranking that they come from."""

    def __init__(self, ranked: Ranked) -> None:
        self.ranked = ranked
        self._items = iter(ranked.order.tolist())

    def __next__(self) -> Suggestion:
        return self.ranked.suggestion(next(self._items))


def rank(query: Query, options: Options) -> Suggestions:
    return Suggestions(weigh(query))
