"""Topics: clusters of candidates that share stems (Bougouin, Boudin and Daille 2013)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyco.arrays import Ints, counted, distinct, expand_ranges, firsts, grouped
from keyco.graphs.edges import Edges
from keyco.text.analysis import Analysis, Runs

MIN_SIMILARITY = 0.25
MAX_SHARERS = 24
"""A candidate is compared with this many of those that hold a stem; no abstract has more."""

_WHOLE = float(math.lcm(*range(1, 25)))
"""In parts of this, similarities are whole numbers, so equal means tie however they were summed."""
_LEAST = MIN_SIMILARITY * _WHOLE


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

    This is the nearest-neighbour chain algorithm: go from a cluster to the one most like it until
    two lead to each other, and merge those. Of equally similar clusters, the earliest is taken.
    SciPy's linkage needs every pair of sets. Nearly all share nothing, and are never seen here.
    """
    totals = _similarities(stem_sets)
    sizes, merged_into = [1] * len(stem_sets), list(range(len(stem_sets)))
    for start in range(len(stem_sets)):
        chain = [start] if totals[start] else []
        while chain:
            last = chain[-1]
            nearest, best = last, _LEAST * sizes[last]
            for other, total in totals[last].items():
                mean = total / sizes[other]
                if mean >= best and (mean > best or nearest == last or other < nearest):
                    nearest, best = other, mean
            if nearest == last:
                chain.pop()
            elif chain[-2:-1] == [nearest]:
                first, second = sorted(chain[-2:])
                _merge(totals, first, second)
                sizes[first] += sizes[second]
                merged_into[second] = first
                chain[-2:] = [first] if len(chain) == 2 else []
            else:
                chain.append(nearest)
    for number, earlier in enumerate(merged_into):
        merged_into[number] = merged_into[earlier]
    return merged_into


def _similarities(stem_sets: Sequence[frozenset[int]]) -> list[dict[int, float]]:
    """Return each set's similarity to those that it shares a stem with, in parts of `_WHOLE`."""
    sharers: defaultdict[int, list[int]] = defaultdict(list)
    similarities: list[dict[int, float]] = [{} for _ in stem_sets]
    for a, stems in enumerate(stem_sets):
        for stem in stems:
            for b in sharers[stem]:
                shared = len(stems & stem_sets[b])
                jaccard = _WHOLE * shared // (len(stems) + len(stem_sets[b]) - shared)
                similarities[a][b] = similarities[b][a] = jaccard
            if len(sharers[stem]) < MAX_SHARERS:
                sharers[stem].append(a)
    return similarities


def _merge(totals: list[dict[int, float]], first: int, second: int) -> None:
    """Give the first cluster the second's summed similarities to the others."""
    kept, added = totals[first], totals[second]
    del kept[second], added[first]
    for other, total in added.items():
        theirs = totals[other]
        del theirs[second]
        kept[other] = theirs[first] = kept.get(other, 0) + total
    added.clear()


def shared_sentences(analysis: Analysis, topics: Topics) -> Edges:
    """Link every two topics, weighted by the number of sentences that hold both."""
    size = max(1, len(topics))
    sentences = analysis.sentences[analysis.term_tokens[topics.candidates.starts]]
    sentence, topic = np.divmod(distinct(sentences * size + topics.of_candidate), size)
    starts = sentence.searchsorted(sentence)
    left, right = expand_ranges(starts, sentence.searchsorted(sentence, "right") - starts)
    pairs, counts = counted((topic[left] * size + topic[right])[left != right])
    return Edges(*np.divmod(pairs, size), counts.astype(float))
