"""Weighted edges: listed one by one, or given by the cliques that they form."""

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

    def passed_on(self, values: Floats) -> Floats:
        """Return Σ w(u, v)·value(u) for each vertex v."""
        return sums(self.targets, self.weights * values.take(self.sources), len(values))

    def reversed(self) -> "Edges":
        return Edges(self.targets, self.sources, self.weights)

    def joined(self, other: "Edges") -> "Edges":
        return Edges._make(map(np.concatenate, zip(self, other, strict=True)))


class Cliques:
    """Undirected edges, whose weight is the number of cliques that hold both of two vertices.

    With M the cliques' incidence matrix, the weights are MᵀM without its diagonal. That is never
    formed, since it grows with the square of a clique's size.
    """

    def __init__(self, cliques: Ints, vertices: Ints, size: int) -> None:
        from scipy.sparse import csr_array  # Slow to import.

        shape = cliques.max(initial=-1) + 1, size
        # A vertex that is alone in its clique has no edge there.
        linked = np.bincount(cliques).take(cliques) > 1
        cells = cliques[linked], vertices[linked]
        self._incidence: csr_array = csr_array((np.ones(len(cells[0])), cells), shape)
        self._transposed = self._incidence.T
        self._counts = np.bincount(cells[1], minlength=size)

    def passed_on(self, values: Floats) -> Floats:
        """Return Σ w(u, v)·value(u) for each vertex v."""
        passed: Floats = self._transposed @ (self._incidence @ values) - self._counts * values
        return np.maximum(passed, 0)

    def components(self) -> Ints:
        """Return the number of each vertex's connected component."""
        from scipy.sparse import block_array
        from scipy.sparse.csgraph import connected_components

        cliques, size = self._incidence.shape
        if not cliques:
            return np.arange(size)
        bipartite = block_array([[None, self._transposed], [self._incidence, None]])
        components: Ints = connected_components(bipartite, directed=False)[1][:size]
        return components
