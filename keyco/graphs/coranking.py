"""Graph co-ranking: Bougouin, Boudin and Daille, COLING 2016.

    S(v) = (1 − λ)·R_out(v) + λ·R_in(v)

Both recommendations are linear in the scores, so one step is one sparse product.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from keyco.arrays import Floats
from keyco.graphs.edges import Edges
from keyco.graphs.unified import UnifiedGraph

STEPS = 30
"""Convergence takes hundreds of steps, and hardly changes the best vertices."""


class Lambdas(NamedTuple):
    """The weight λ of the inner recommendation, for each kind of vertex."""

    topics: float = 0.1
    keyphrases: float = 0.5


def inner_recommendation(graph: UnifiedGraph, lambdas: Floats) -> Edges:
    """λ·R_in(v), where R_in(v) = Σ w(u, v)·S(u) / Σ w(u, x) over neighbours of its kind."""
    edges = graph.inner
    return edges._replace(weights=lambdas.take(edges.targets) * edges.shares(graph.size))


def outer_recommendation(graph: UnifiedGraph, lambdas: Floats) -> Edges:
    """(1 − λ)·R_out(v), where R_out(v) = Σ S(u) / u's outer degree over those of the other kind."""
    edges = graph.outer
    return edges._replace(weights=(1 - lambdas.take(edges.targets)) * edges.shares(graph.size))


def corank(graph: UnifiedGraph, lambdas: Lambdas, steps: int = STEPS) -> Floats:
    """Return each vertex's score.

    As printed, the equation leaks score until none is left, and oscillates on small graphs. So
    each step's scores are divided by their sum, then averaged with the previous ones.
    """
    of_vertex = np.repeat(lambdas, [graph.topics, graph.size - graph.topics])
    flow = inner_recommendation(graph, of_vertex).joined(outer_recommendation(graph, of_vertex))
    step = coo_array((flow.weights, (flow.targets, flow.sources)), (graph.size, graph.size))
    scores = np.ones(graph.size)
    for _ in range(steps):
        recommended = step @ scores
        total = recommended.sum()
        if not total:
            break
        scores = (scores + recommended / total) / 2
    return scores
