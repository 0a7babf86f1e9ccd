"""Popova's ranking by how close the words' frequencies are to the transition point."""

from collections.abc import Iterator

from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.statistical.candidates import Candidates
from keyco.suggestions import Suggestion


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    candidates = Candidates(query, options)
    distance = candidates.mean(abs(candidates.transition_point - candidates.frequency))
    return candidates.ranked_by(1 / (1 + distance))
