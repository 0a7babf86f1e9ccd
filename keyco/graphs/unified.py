"""The unified graph: a text's topics and a domain's keyphrases, and the edges between them."""

from dataclasses import dataclass

import numpy as np

from keyco.arrays import Ints, distinct
from keyco.graphs.edges import Edges


@dataclass(frozen=True, eq=False)
class UnifiedGraph:
    """The topics are the first vertices, and the keyphrases follow."""

    topics: int
    size: int
    inner: Edges
    """Between two topics, or two keyphrases."""
    outer: Edges
    """Between a topic and a keyphrase."""


def unify(
    topics: int,
    topic_edges: Edges,
    keyphrases: int,
    keyphrase_edges: Edges,
    links: tuple[Ints, Ints],
) -> UnifiedGraph:
    """Join the two graphs. `links` pairs topics with the keyphrases that their candidates equal."""
    size = topics + keyphrases
    pairs = distinct(links[0] * size + topics + links[1])
    outward = Edges(*np.divmod(pairs, max(1, size)), np.ones(len(pairs)))
    inner = topic_edges.joined(keyphrase_edges.shifted(topics))
    return UnifiedGraph(topics, size, inner, outward.joined(outward.reversed()))
