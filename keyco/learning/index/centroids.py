"""The length of each keyphrase's centroid: the sum of its records' vectors.

A text's product with a centroid is the sum of its cosines with those records, so the centroid
itself is never stored. For n unit vectors, its squared length is n + n·(n − 1)·cohesion, where the
*cohesion* is the mean cosine between two of them.

That is measured on the `SAMPLE` records with the lowest identities. So it does not depend on the
order of learning, and a review seldom has a common keyphrase measured again.
"""

from copy import copy
from typing import Self

import numpy as np

from keyco.arrays import Floats, Ints, distinct, firsts, keyed, places_within, sums
from keyco.learning.index.records import WEIGHT_UNIT, RecordIndex
from keyco.tables import ArrayState, Column

SAMPLE = 24
_KEYPHRASES_AT_ONCE = 512
_MEASURE = np.dtype([("cohesion", "<f4"), ("past_sample", "<u4")])


class Centroids(ArrayState):
    STATE = ("_measures",)

    def __init__(self) -> None:
        self._measures = Column(_MEASURE)
        """`past_sample` counts the highest identities, which no record of the sample can have."""

    def grow(self, size: int) -> None:
        self._measures.extend(np.zeros(size - len(self._measures), _MEASURE))

    def cohesion(self, keyphrases: Ints) -> Floats:
        cohesion: Floats = self._measures.values["cohesion"][keyphrases]
        return cohesion

    def copy(self) -> Self:
        centroids = copy(self)
        centroids._measures = self._measures.copy()
        return centroids

    def measure(self, records: RecordIndex, changed_rows: Ints) -> None:
        """Bring up to date the keyphrases whose samples these rows have joined or left."""
        segments, keyphrases = records.keyphrases.gather(changed_rows)
        identities = _identities(records, changed_rows).take(segments)
        sampled = ~identities >= self._measures.values["past_sample"][keyphrases]
        keyphrases = distinct(keyphrases[sampled])
        for start in range(0, len(keyphrases), _KEYPHRASES_AT_ONCE):
            self._measure(records, keyphrases[start : start + _KEYPHRASES_AT_ONCE])

    def _measure(self, records: RecordIndex, keyphrases: Ints) -> None:
        segments, rows = records.rows_with(keyphrases)
        identities = _identities(records, rows)
        order = keyed(segments, identities).argsort()
        uses = np.bincount(segments, None, len(keyphrases))
        ranks = places_within(segments.take(order))
        sample, last = order[ranks < SAMPLE], order[ranks == SAMPLE - 1]
        measures, sizes = np.zeros(len(keyphrases), _MEASURE), np.minimum(uses, SAMPLE)
        measures["past_sample"][segments.take(last)] = ~identities.take(last)
        sample = sample[sizes.take(segments.take(sample)) > 1]
        cosines = _total_cosines(records, segments.take(sample), rows.take(sample), len(keyphrases))
        measures["cohesion"] = cosines / np.maximum(sizes * (sizes - 1), 1)
        self._measures.values[keyphrases] = measures


def _identities(records: RecordIndex, rows: Ints) -> Ints:
    return records.identities.values.take(rows).astype(np.uint32)


def _total_cosines(records: RecordIndex, segments: Ints, rows: Ints, count: int) -> Floats:
    """Return |Σ x|² − Σ |x|² over the vectors x of each of `count` segments.

    Segment, n-gram and weight share an integer, so that one sort groups them.
    """
    of_row, keys, weights = records.vectors(rows)
    packed = keyed(segments.take(of_row), keys) << 16 | weights
    packed.sort()
    starts, ordered = firsts(packed >> 16).nonzero()[0], packed & WEIGHT_UNIT
    totals = np.add.reduceat(ordered, starts)
    products = totals * totals - np.add.reduceat(ordered * ordered, starts)
    return sums(packed.take(starts) >> 48, products, count) / WEIGHT_UNIT**2
