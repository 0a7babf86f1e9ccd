"""TopicRank: Bougouin, Boudin and Daille, Graph-Based Topic Ranking for Keyphrase Extraction, 2013.

The text's topics form a complete graph, in which two topics are close if their candidates are.
"""

from collections.abc import Iterator

import numpy as np

from keyco.arrays import expand_ranges
from keyco.graphs.edges import Edges
from keyco.graphs.pagerank import pagerank
from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.wording import topic_suggestion
from keyco.suggestions import Suggestion

MAX_PAIRS = 1_000_000
"""Past 1,000 candidates, some twenty pages, each is linked only to those nearest to it."""


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    scores = pagerank(topic_graph(query), len(query.topics))
    for topic in (-scores).argsort(kind="stable"):
        yield topic_suggestion(query, topic, scores[topic])


def topic_graph(query: Query) -> Edges:
    """w(a, b) = Σ 1 / |p − q|, over the positions p of a's candidates and q of b's."""
    topics = query.topics.of_candidate
    positions = query.analysis.term_tokens[query.topics.candidates.starts]
    following = np.arange(1, len(topics) + 1)
    reach = MAX_PAIRS // max(1, len(topics))
    earlier, later = expand_ranges(following, np.minimum(len(topics) - following, reach))
    distances = positions[later] - positions[earlier]
    apart = (topics[earlier] != topics[later]) & (distances > 0)
    edges = Edges(topics[earlier[apart]], topics[later[apart]], 1 / distances[apart])
    return edges.joined(edges.reversed())
