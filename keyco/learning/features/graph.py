"""Features from TopicCoRank, run on the unified graph of the text and the shortlist."""

import numpy as np

from keyco.arrays import Columns, maxima, relative
from keyco.graphs.coranking import Lambdas, corank
from keyco.graphs.edges import Edges
from keyco.learning.features.scales import inverse_root_rank
from keyco.learning.retrieval.shortlist import Shortlist

_STEPS = 5
"""Enough to tell the central vertices from the others."""


def graph(shortlist: Shortlist) -> Columns:
    """A keyphrase's score, and the best score and size of a topic in which an item starts.

    Scores count from the lowest in the graph. A topic's size is its number of candidates.
    """
    topics, size = shortlist.query.topics, shortlist.size
    edges = Edges.of_matrix(shortlist.shared_records)
    unified = shortlist.query.unified_graph(shortlist.keyphrases, edges)
    # The paper's λ, not the domain's: tuning those must not shift what the ranker was fitted on.
    scores = corank(unified, Lambdas(), _STEPS)
    scores -= scores.min(initial=1)
    items, runs = shortlist.occurrences
    ends = topics.candidates.starts + topics.candidates.lengths
    candidate = ends.searchsorted(runs.starts, "right")
    inside = np.append(topics.candidates.starts, 1 << 30).take(candidate) <= runs.starts
    items, topic = items[inside], topics.of_candidate.take(candidate[inside])
    sizes = np.bincount(topics.of_candidate)
    keyphrase_scores = shortlist.padded(scores[len(topics) :])
    return {
        "relative_score": relative(keyphrase_scores),
        "score_rank": inverse_root_rank(keyphrase_scores),
        "topic_score": maxima(items, scores.take(topic), size) / scores.max(initial=1e-9),
        "topic_size": maxima(items, np.log1p(sizes.take(topic)), size),
    }
