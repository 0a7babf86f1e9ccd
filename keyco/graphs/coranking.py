"""Graph co-ranking: Bougouin, Boudin and Daille, COLING 2016.

S(v) = (1 − λ)·R_out(v) + λ·R_in(v)
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats
from keyco.graphs.unified import UnifiedGraph

STEPS = 30
"""Convergence takes hundreds of steps, and hardly changes the best vertices."""


class Lambdas(NamedTuple):
    """The weight λ of the inner recommendation, for each kind of vertex."""

    topics: float = 0.1
    keyphrases: float = 0.5


Recommendation = Callable[[Floats], Floats]
"""From every vertex's score S to what each vertex receives."""


def inner_recommendation(graph: UnifiedGraph) -> Recommendation:
    """R_in(v) = Σ w(u, v)·S(u) / Σ w(u, x), over its neighbours u of its own kind."""
    strengths = np.maximum(graph.passed_within(np.ones(graph.size)), 1)
    return lambda scores: graph.passed_within(scores / strengths)


def outer_recommendation(graph: UnifiedGraph) -> Recommendation:
    """R_out(v) = Σ S(u) / u's outer degree, over its neighbours u of the other kind."""
    return graph.outer._replace(weights=graph.outer.shares(graph.size)).passed_on


def corank(graph: UnifiedGraph, lambdas: Lambdas, steps: int = STEPS) -> Floats:
    """Return each vertex's score.

    As printed, the equation leaks score until none is left, and oscillates on small graphs. So
    each step's scores are divided by their sum, then averaged with the previous ones.
    """
    weights = np.repeat(lambdas, [graph.topics, graph.size - graph.topics])
    inner, outer = inner_recommendation(graph), outer_recommendation(graph)
    scores = np.ones(graph.size)
    for _ in range(steps):
        recommended = (1 - weights) * outer(scores) + weights * inner(scores)
        total = recommended.sum()
        if not total:
            break
        scores = (scores + recommended / total) / 2
    return scores
