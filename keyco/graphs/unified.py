"""The unified graph: a text's topics and a domain's keyphrases, and the edges between them."""

from dataclasses import dataclass

import numpy as np

from keyco.arrays import Floats, Ints, distinct
from keyco.graphs.edges import Cliques, Edges


@dataclass(frozen=True, eq=False)
class UnifiedGraph:
    """The topics are the first vertices, and the keyphrases follow."""

    topics: int
    size: int
    topic_edges: Edges
    keyphrase_edges: Edges | Cliques
    """By position among the keyphrases."""
    outer: Edges
    """Between a topic and a keyphrase."""

    def passed_within(self, values: Floats) -> Floats:
        """Return Σ w(u, v)·value(u) for each vertex v, over its neighbours u of its own kind."""
        of_topics = self.topic_edges.passed_on(values[: self.topics])
        return np.append(of_topics, self.keyphrase_edges.passed_on(values[self.topics :]))


def unify(
    topics: int,
    topic_edges: Edges,
    keyphrases: int,
    keyphrase_edges: Edges | Cliques,
    links: tuple[Ints, Ints],
) -> UnifiedGraph:
    """Join the two graphs. `links` pairs topics with the keyphrases that their candidates equal."""
    size = topics + keyphrases
    pairs = distinct(links[0] * size + topics + links[1])
    outward = Edges(*np.divmod(pairs, max(1, size)), np.ones(len(pairs)))
    outer = outward.joined(outward.reversed())
    return UnifiedGraph(topics, size, topic_edges, keyphrase_edges, outer)
