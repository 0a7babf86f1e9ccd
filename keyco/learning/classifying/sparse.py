"""SciPy's sparse matrices, which training needs and suggesting does not."""

from typing import Any

import numpy as np

from keyco.arrays import Floats, Ints

Sparse = Any
"""A `csr_array`."""


def sparse(rows: Ints, columns: Ints, values: Floats | None, shape: tuple[int, int]) -> Sparse:
    """Without `values`, each cell has a 1."""
    from scipy.sparse import csr_array  # Slow to import.

    values = np.ones(len(rows), np.float32) if values is None else values
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)
