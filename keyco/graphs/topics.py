"""Topics: clusters of candidates that share stems (Bougouin, Boudin and Daille 2013)."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyco.arrays import Ints, counted, distinct, expand_ranges, firsts, grouped
from keyco.graphs.edges import Edges
from keyco.text.analysis import Analysis, Runs

MIN_SIMILARITY = 0.25
MAX_SHARERS = 100
"""A candidate is compared with this many of those that hold a stem; only a book has more."""


@dataclass(frozen=True, eq=False)
class Topics:
    """A text's candidates, in its order, and their topics, numbered as they first appear."""

    candidates: Runs
    of_candidate: Ints
    first_candidates: Ints

    def __len__(self) -> int:
        return len(self.first_candidates)

    def members(self, topic: int) -> Runs:
        chosen = self.of_candidate == topic
        return Runs(self.candidates.starts[chosen], self.candidates.lengths[chosen])


def find_topics(analysis: Analysis, candidates: Runs) -> Topics:
    stems = analysis.terms["stem"].tolist()
    numbers: dict[frozenset[int], int] = {}
    stem_sets = [
        numbers.setdefault(frozenset(stems[start : start + length]), len(numbers))
        for start, length in zip(*(part.tolist() for part in candidates), strict=True)
    ]
    representatives = np.array(cluster(list(numbers)), np.intp).take(np.array(stem_sets, np.intp))
    topics = grouped(representatives)[1]
    return Topics(candidates, topics, firsts(np.maximum.accumulate(topics)).nonzero()[0])


def cluster(stem_sets: Sequence[frozenset[int]]) -> list[int]:
    """Return the first member of each set's cluster, by average linkage on Jaccard similarity.

    SciPy's linkage needs every pair of sets. Nearly all share nothing, and are never seen here.
    """
    totals = _similarities(stem_sets)
    members = {number: [number] for number in range(len(stem_sets))}

    def distance(a: int, b: int) -> float:
        return -round(totals[a][b] / (len(members[a]) * len(members[b])), 9)

    pairs = [(distance(a, b), a, b) for a in totals for b in totals[a] if a < b]
    heapq.heapify(pairs)
    while pairs and pairs[0][0] <= -MIN_SIMILARITY:
        noted, a, b = heapq.heappop(pairs)
        if a not in members or b not in members or noted != distance(a, b):
            continue
        members[a] += members.pop(b)
        for other, total in totals.pop(b).items():
            del totals[other][b]
            if other != a:
                totals[a][other] = totals[other][a] = totals[a].get(other, 0) + total
        for other in totals[a]:
            heapq.heappush(pairs, (distance(a, other), min(a, other), max(a, other)))
    representatives = {member: first for first, group in members.items() for member in group}
    return [representatives[number] for number in range(len(stem_sets))]


def _similarities(stem_sets: Sequence[frozenset[int]]) -> dict[int, dict[int, float]]:
    sharers: defaultdict[int, list[int]] = defaultdict(list)
    similarities: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for a, stems in enumerate(stem_sets):
        for stem in stems:
            for b in sharers[stem][:MAX_SHARERS]:
                jaccard = len(stems & stem_sets[b]) / len(stems | stem_sets[b])
                similarities[a][b] = similarities[b][a] = jaccard
            sharers[stem].append(a)
    return similarities


def shared_sentences(analysis: Analysis, topics: Topics) -> Edges:
    """Link every two topics, weighted by the number of sentences that hold both."""
    size = max(1, len(topics))
    sentences = analysis.sentences[analysis.term_tokens[topics.candidates.starts]]
    sentence, topic = np.divmod(distinct(sentences * size + topics.of_candidate), size)
    starts = sentence.searchsorted(sentence)
    left, right = expand_ranges(starts, sentence.searchsorted(sentence, "right") - starts)
    pairs, counts = counted((topic[left] * size + topic[right])[left != right])
    return Edges(*np.divmod(pairs, size), counts.astype(float))
