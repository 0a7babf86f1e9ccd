"""Weighted edges as three parallel arrays."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints, sums


class Edges(NamedTuple):
    """Directed edges between numbered vertices. An undirected graph lists each edge both ways."""

    sources: Ints
    targets: Ints
    weights: Floats

    @classmethod
    def of_matrix(cls, weights: Floats) -> "Edges":
        cells = (weights > 0).ravel().nonzero()[0]
        return cls(*np.divmod(cells, max(1, len(weights))), weights.take(cells))

    def shares(self, size: int) -> Floats:
        """Return w(u, v) / Σ w(u, x): the share of its source's score that each edge carries."""
        return self.weights / sums(self.sources, self.weights, size).take(self.sources)

    def shifted(self, by: int) -> "Edges":
        return Edges(self.sources + by, self.targets + by, self.weights)

    def reversed(self) -> "Edges":
        return Edges(self.targets, self.sources, self.weights)

    def joined(self, other: "Edges") -> "Edges":
        return Edges._make(map(np.concatenate, zip(self, other, strict=True)))
