"""The length of each keyphrase's centroid: the sum of its records' vectors.

A text's product with a centroid is the sum of its cosines with those records, so the centroid
itself is never stored.
"""

import numpy as np

from keyco.arrays import Floats, Ints, firsts, sums
from keyco.learning.index.records import RecordIndex
from keyco.tables import ArrayState, Column

_ROWS_AT_ONCE = 20_000
_UNIT = 0xFFFF


class Centroids(ArrayState):
    STATE = ("squares",)

    def __init__(self, records: RecordIndex) -> None:
        self._records = records
        self.squares = Column(np.float32)

    def measure(self, keyphrases: Ints, uses: Ints) -> None:
        """Bring these keyphrases up to date. `uses` says how many records each has."""
        batches = (uses + 1).cumsum() // _ROWS_AT_ONCE
        for some in np.split(keyphrases, firsts(batches).nonzero()[0][1:]):
            self.squares.values[some] = self._squares(*self._records.rows_with(some), len(some))

    def without(self, left_out: Ints, keyphrases: Ints) -> Floats:
        """Return every squared length, as it is without the record that has these keyphrases."""
        if not len(left_out):
            return self.squares.values
        segments, rows = self._records.rows_with(keyphrases)
        others = rows != left_out[0]
        squares = self.squares.values.copy()
        squares[keyphrases] = self._squares(segments[others], rows[others], len(keyphrases))
        return squares

    def _squares(self, segments: Ints, rows: Ints, count: int) -> Floats:
        """Return |Σ vector|² over the rows of each of `count` segments.

        Segment, n-gram and weight share an integer: one sort groups them, and sums are exact.
        """
        of_row, ngrams = self._records.vectors.gather(rows)
        weights = (ngrams["weight"] * _UNIT).astype(np.int64)
        packed = np.sort(
            segments.take(of_row) << 48 | ngrams["key"].astype(np.int64) << 16 | weights
        )
        starts = firsts(packed >> 16).nonzero()[0]
        totals = np.add.reduceat(packed & _UNIT, starts) / _UNIT
        return sums(packed.take(starts) >> 48, totals * totals, count)
