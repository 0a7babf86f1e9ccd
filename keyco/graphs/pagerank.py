"""Weighted PageRank, the random walk of TextRank and TopicRank.

S(v) = (1 − d) / N + d · Σ w(u, v)·S(u) / Σ w(u, x)
"""

import numpy as np

from keyco.arrays import Floats
from keyco.graphs.edges import Edges

DAMPING = 0.85
TOLERANCE = 1e-10


def pagerank(edges: Edges, size: int) -> Floats:
    """Return each vertex's score. They add up to 1, and edges between the same vertices add up."""
    from scipy.sparse import csr_array  # Slow to import.

    if not size:
        return np.zeros(0)
    step = csr_array((DAMPING * edges.shares(size), (edges.targets, edges.sources)), (size, size))
    scores, change = np.full(size, 1 / size), np.inf
    # Each step shrinks the change by the damping at least, so this always ends.
    while change > TOLERANCE:
        walked = step @ scores
        # What was damped away, or stuck at a vertex without edges, starts again anywhere.
        walked += (1 - walked.sum()) / size
        scores, change = walked, np.abs(walked - scores).sum()
    # Rounding makes equal scores equal, in whatever order their terms were added up.
    return scores.round(12)
