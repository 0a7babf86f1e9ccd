"""The domain graph: keyphrases, linked by the number of indexed records that they share."""

from collections.abc import Iterator
from copy import copy
from typing import Self

import numpy as np

from keyco.arrays import Floats, Ints, firsts, grouped, pairs_within
from keyco.sorted_tables import CountTable
from keyco.tables import ArrayState, Column

MAX_PAIRED = 40
"""A record's pairs of keyphrases grow with their square. Past this many, they are not stored."""


class DomainGraph(ArrayState):
    """Records are given by the row and the keyphrase of each use, a row's keyphrases in order."""

    STATE = ("uses", "_pairs", "_unpaired")

    def __init__(self) -> None:
        self.uses = Column(np.int32)
        self._pairs = CountTable(np.uint64)
        """How many records carry both of two keyphrases, by the lower and the higher number."""
        self._unpaired = CountTable(np.uint64)
        """The uses of records with more than `MAX_PAIRED`, by keyphrase and row."""

    def count(self, rows: Ints, keyphrases: Ints, step: int) -> None:
        """Add (`step` 1) or remove (-1) records."""
        pairs, unpaired = _keys(rows, keyphrases)
        self._pairs.count(pairs, step)
        self._unpaired.count(unpaired, step)
        np.add.at(self.uses.values, keyphrases, step)

    def without(self, rows: Ints, keyphrases: Ints) -> Self:
        """Return a graph to read, in which these records do not count."""
        graph, (pairs, unpaired) = copy(self), _keys(rows, keyphrases)
        graph._pairs, graph._unpaired = self._pairs.without(pairs), self._unpaired.without(unpaired)
        graph.uses = self.uses.copy()
        np.subtract.at(graph.uses.values, keyphrases, 1)
        return graph

    def among(self, keyphrases: Ints) -> Floats:
        """Return the weights within each set of keyphrases, where -1 stands for none.

        Shape (sets, k) gives (sets, k, k), with zeros on each diagonal.
        """
        count, size = keyphrases.shape
        # In order, so that one keyphrase's pairs are looked up in one stretch of the table.
        places = keyphrases.argsort(axis=1)
        ordered = np.take_along_axis(keyphrases, places, 1).ravel()
        used = (ordered >= 0).nonzero()[0]
        used = used[self.uses.values.take(ordered.take(used)) > 0]
        sets, places, ordered = used // max(size, 1), places.take(used), ordered.take(used)
        one, other = pairs_within(sets)
        weights = np.zeros((count, size, size), np.float32)
        cells = ((sets * size + places) * size).take(one) + places.take(other)
        weights.put(cells, self._pairs.counts_of(_packed(ordered.take(one), ordered.take(other))))
        weights = weights + weights.transpose(0, 2, 1)
        if self._unpaired:
            for at, incidence in enumerate(self._unpaired_incidences(keyphrases)):
                weights[at] += (incidence @ incidence.T) * ~np.eye(size, dtype=np.bool_)
        return weights

    def _unpaired_incidences(self, keyphrases: Ints) -> Iterator[Floats]:
        """Yield for each set which unpaired records carry each keyphrase; shape (k, records)."""
        for numbers in keyphrases:
            lows = _packed(numbers, np.zeros_like(numbers))
            places, keys, counts = self._unpaired.between(lows, lows | np.uint64(0xFFFFFFFF))
            rows, row = grouped(keys.astype(np.uint32))
            incidence = np.zeros((len(numbers), len(rows)), np.float32)
            np.add.at(incidence.ravel(), places * len(rows) + row, counts.astype(np.float32))
            yield incidence


def _keys(rows: Ints, keyphrases: Ints) -> tuple[Ints, Ints]:
    """Return the records' keys in the table of pairs, and in that of unpaired uses."""
    records = firsts(rows).cumsum()
    paired = np.bincount(records).take(records) <= MAX_PAIRED
    one, other = (keyphrases[paired].take(each) for each in pairs_within(records[paired]))
    return _packed(one, other), _packed(keyphrases[~paired], rows[~paired])


def _packed(high: Ints, low: Ints) -> Ints:
    both: Ints = high.astype(np.uint64) << 32 | low.astype(np.uint64)
    return both
