"""Popova's ranking by the mean tf-idf of a candidate's words."""

from collections.abc import Iterator

from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.statistical.candidates import Candidates
from keyco.suggestions import Suggestion


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    candidates = Candidates(query, options)
    return candidates.ranked_by(candidates.mean(candidates.tfidf))
