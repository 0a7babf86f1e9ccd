"""The domain graph: keyphrases, linked by the number of indexed records that they share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from keyco.arrays import Flags, Floats, Ints, expand_ranges, offsets, sums
from keyco.graphs.edges import Edges
from keyco.tables import ArrayState, Column, CountTable

_LOW = np.uint64(0xFFFFFFFF)


class Snapshot(NamedTuple):
    """Some keyphrases; their edges and connected components go by position among them."""

    keyphrases: Ints
    edges: Edges
    components: Ints


class DomainGraph(ArrayState):
    STATE = ("pairs", "uses")

    def __init__(self) -> None:
        self.pairs = CountTable(np.uint64)
        self.uses = Column(np.int32)
        self._whole: Snapshot | None = None

    def count(self, indexings: Sequence[Ints], step: int) -> None:
        """Add (`step` 1) or remove (-1) records, each given as its distinct keyphrases."""
        lengths = np.array([len(each) for each in indexings])
        keyphrases = np.concatenate(indexings).astype(np.uint64)
        left, right = expand_ranges(offsets(lengths).repeat(lengths), lengths.repeat(lengths))
        self.pairs.count((keyphrases[left] << 32 | keyphrases[right])[left != right], step)
        np.add.at(self.uses.values, keyphrases, step)
        self._whole = None

    def edges_from(self, keyphrases: Ints, left_out: Ints) -> Edges:
        """Return their edges, from positions in `keyphrases` to keyphrases' numbers.

        `left_out` are the keyphrases of a record that must not count. One edge may come in several
        parts, whose weights add up.
        """
        lows = keyphrases.astype(np.uint64) << 32
        sources, pairs, weights = self.pairs.between(lows, lows | _LOW)
        edges = Edges(sources, (pairs & _LOW).astype(np.intp), weights.astype(float))
        if not len(left_out):
            return edges
        own = (keyphrases[:, None] == left_out).nonzero()[0]
        sources, targets = own.repeat(len(left_out)), np.tile(left_out, len(own))
        apart: Flags = keyphrases[sources] != targets
        return edges.joined(Edges(sources[apart], targets[apart], np.full(apart.sum(), -1.0)))

    def among(self, keyphrases: Ints, left_out: Ints) -> Floats:
        """Return the weights between a few keyphrases, as a dense matrix."""
        count = len(keyphrases)
        positions = np.full(len(self.uses), count)
        positions[keyphrases] = np.arange(count)
        sources, targets, weights = self.edges_from(keyphrases, left_out)
        cells = sources * (count + 1) + positions.take(targets)
        return sums(cells, weights, count * (count + 1)).reshape(count, count + 1)[:, :count]

    def snapshot(self, keyphrases: Ints, left_out: Ints) -> Snapshot:
        """Return the graph of these keyphrases, which are in order and include all in use."""
        from scipy.sparse.csgraph import connected_components  # Slow to import.

        whole = self._whole
        if whole and not len(left_out) and np.array_equal(whole.keyphrases, keyphrases):
            return whole
        sources, targets, weights = self.edges_from(keyphrases, left_out)
        shape = len(keyphrases), len(self.uses)
        matrix = coo_array((weights, (sources, targets)), shape).tocsr()[:, keyphrases]
        matrix.eliminate_zeros()
        cells = matrix.tocoo()
        edges = Edges(cells.row.astype(np.intp), cells.col.astype(np.intp), cells.data)
        snapshot = Snapshot(keyphrases, edges, connected_components(matrix, directed=False)[1])
        if not len(left_out):
            self._whole = snapshot
        return snapshot
