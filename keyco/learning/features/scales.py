"""Scales on which scores compare from one record or domain to the next."""

import numpy as np

from keyco.arrays import Floats, Ints, firsts, keyed, ranked


def inverse_root_rank(scores: Floats, records: Ints) -> Floats:
    """Return 1 / √rank within its record for a positive score, and 0 for any other.

    Ties share the better rank.
    """
    order, ranks = ranked(records, scores)
    opens = firsts(keyed(records, scores.astype(np.float32).view(np.uint32)).take(order))
    scaled = np.empty(len(scores), np.float32)
    scaled[order] = 1 / np.sqrt(ranks[opens] + 1).take(opens.cumsum() - 1)
    return scaled * (scores > 0)
