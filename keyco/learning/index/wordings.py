"""Wordings: how a text words a label, and how often indexers then choose its keyphrase.

A word is counted as it is written, and again with the stop words before it, so that `par le passé`
is told from `le passé`. Several words are counted by the pairs of their stems.
"""

import numpy as np

from keyco.arrays import Entries, Ints
from keyco.text.terms import pair_hashes

WORDING = np.dtype([("form", "u1"), ("stops_before", "u1")])
"""What a record keeps of a term, beside its stem: hashes that only tell that stem's uses apart."""


def wordings_of(terms: Entries) -> Entries:
    wordings = np.empty(len(terms), WORDING)
    wordings["form"] = terms["form"]
    wordings["stops_before"] = terms["stops_before"][:, 0] + 37 * terms["stops_before"][:, 1]
    return wordings


def wording_hashes(stems: Ints, wordings: Entries) -> Ints:
    """Return each word's hash alone, and with the stop words before it; shape (2, words)."""
    alone = stems + wordings["form"] * np.uint32(0x85EBCA6B)
    return np.array([alone, alone + wordings["stops_before"] * np.uint32(0xC2B2AE35)])


def chosen_hashes(identities: Ints, wordings: Ints) -> Ints:
    """Return a hash for each keyphrase together with a wording."""
    return pair_hashes(identities.astype(np.uint32), wordings.astype(np.uint32))
