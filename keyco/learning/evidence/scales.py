"""Scales on which scores compare from one record or domain to the next."""

import numpy as np

from keyco.arrays import Floats, relative


def standing(scores: Floats) -> list[Floats]:
    """Return the scores' share of the best one, and their rank as 1 / √rank."""
    rounded = scores.astype(np.float32)
    better = len(scores) - np.sort(rounded).searchsorted(rounded, "right")
    return [relative(scores), (scores > 0) / np.sqrt(better + 1)]
