"""Scales on which scores compare from one record or domain to the next."""

import numpy as np

from keyco.arrays import Floats


def inverse_root_rank(scores: Floats) -> Floats:
    """Return 1 / √rank for a positive score, and 0 for any other. Ties share the better rank."""
    rounded = scores.astype(np.float32)
    better = len(scores) - np.sort(rounded).searchsorted(rounded, "right")
    scaled: Floats = (scores > 0) / np.sqrt(better + 1)
    return scaled
