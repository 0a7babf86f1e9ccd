"""The learned method: a shortlist, evidence about each item, and a ranker that weighs it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from keyco.arrays import Floats, Ints
from keyco.learning.query import Query
from keyco.learning.ranking import cases_of, probabilities
from keyco.learning.shortlist import Shortlist, make_shortlists
from keyco.methods.options import Options
from keyco.methods.wording import assigned, extracted
from keyco.suggestions import Suggestion


@dataclass(frozen=True, eq=False)
class Ranked:
    """A shortlist with each item's probability. It yields its suggestions, best first."""

    shortlist: Shortlist
    chances: Floats

    def __iter__(self) -> Iterator[Suggestion]:
        return map(self.suggestion, self.order.tolist())

    @cached_property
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


def weigh(queries: Sequence[Query]) -> list[Ranked]:
    shortlists = make_shortlists(queries)
    return [
        Ranked(shortlist, probabilities(shortlist.query.model.ranker, case))
        for shortlist, case in zip(shortlists, cases_of(shortlists), strict=True)
    ]


def rank(query: Query, options: Options) -> Ranked:
    return weigh([query])[0]
