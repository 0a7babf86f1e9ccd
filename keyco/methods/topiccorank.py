"""TopicCoRank: Bougouin, Boudin and Daille, Keyphrase Annotation with Graph Co-Ranking, 2016.

The text's topics and the domain's keyphrases are ranked together, in one graph.
"""

import heapq
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints, distinct
from keyco.graphs.coranking import Lambdas, corank
from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.wording import assigned, topic_or_keyphrase, topic_suggestion
from keyco.suggestions import Suggestion


class VertexScores(NamedTuple):
    topics: Floats
    keyphrases: Floats
    """Zero for one that no path links to a topic."""


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    return best_of_both(query, score(query))


def best_of_both(query: Query, scores: VertexScores) -> Iterator[Suggestion]:
    """Both kinds together. A phrase that ranks both ways comes once, as assigned."""
    topics = (topic_or_keyphrase(query, t, scores.topics[t]) for t in topic_order(scores))
    listed = set()
    for each in heapq.merge(best_keyphrases(query, scores), filter(None, topics), key=_worse):
        if (name := each.keyphrase or each.label) not in listed:
            listed.add(name)
            yield each


def extract(query: Query, options: Options) -> Iterator[Suggestion]:
    return best_topics(query, score(query))


def assign(query: Query, options: Options) -> Iterator[Suggestion]:
    return best_keyphrases(query, score(query))


def score(query: Query, lambdas: Lambdas | None = None) -> VertexScores:
    """By default, λ is the model's."""
    keyphrases, edges, components = query.model.whole_graph()
    graph = query.unified_graph(keyphrases, edges)
    # Rounding makes equal scores equal, in whatever order their terms were added up.
    scores = corank(graph, lambdas or query.model.lambdas).round(12)
    linked = distinct(graph.outer.targets[graph.outer.targets >= graph.topics]) - graph.topics
    by_number = np.zeros(len(query.model.vocabulary))
    by_number[keyphrases] = scores[graph.topics :] * np.isin(components, components[linked])
    return VertexScores(scores[: graph.topics], by_number)


def topic_order(scores: VertexScores) -> Ints:
    """Topics are numbered in the text's order, so ties go by position."""
    return (-scores.topics).argsort(kind="stable")


def best_topics(query: Query, scores: VertexScores) -> Iterator[Suggestion]:
    return (topic_suggestion(query, topic, scores.topics[topic]) for topic in topic_order(scores))


def best_keyphrases(query: Query, scores: VertexScores) -> Iterator[Suggestion]:
    eligible = scores.keyphrases.nonzero()[0]
    eligible = eligible[query.model.suggestible(eligible)]
    identities = query.model.vocabulary.identities(eligible)
    ordered = eligible[np.lexsort((identities, -scores.keyphrases[eligible]))]
    ordered = ordered[~query.repeated(ordered)]
    for value, tied in groupby(ordered, lambda each: float(scores.keyphrases[each])):
        yield from sorted((assigned(query, each, value) for each in tied), key=_place)


def _worse(suggestion: Suggestion) -> float:
    return -suggestion.score


def _place(suggestion: Suggestion) -> tuple[float, str, str]:
    return suggestion.spans[0][0] if suggestion.spans else np.inf, suggestion.label, suggestion.uri
