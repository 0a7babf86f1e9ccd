"""A text as a vector of weighted features, by which similar records are found."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Floats, Ints, counted, look_up
from keyco.tables import Stored
from keyco.text.terms import bigrams

FEATURE = np.dtype([("key", "<u4"), ("weight", "<f4")])
MAX_FEATURES = 100

# A feature's key holds its kind in the two lowest bits.
_STEM, _PREFIX, _SUFFIX, _BIGRAM = range(4)
_KIND = np.uint32(3)
_KIND_WEIGHTS = np.array([1.0, 0.8, 0.6, 0.7])
_SHORTEST_COMPOUND = 10


class Counts(NamedTuple):
    """A text's distinct features, in order, and how often it holds each."""

    keys: Ints
    counts: Ints


def stem_keys(stems: Ints) -> Ints:
    return stems.astype(np.uint32) & ~_KIND


def count_features(terms: Entries, title_terms: int) -> Counts:
    """Count stems, pairs of stems, and words' two ends. The title counts twice."""
    stems, prefixes, suffixes, letters = (
        np.concatenate([terms[name][: title_terms + 1], terms[name]])
        for name in ("stem", "prefix", "suffix", "letters")
    )
    stems, words = stems.astype(np.uint32), letters > 0
    kinds = stems[words], prefixes[words], suffixes[letters >= _SHORTEST_COMPOUND], bigrams(stems)
    keys = np.concatenate([hashes & ~_KIND | kind for kind, hashes in enumerate(kinds)])
    return Counts(*counted(keys))


class Weights(Stored):
    """How many records held each feature when the domain was last trained."""

    STATE = ("keys", "holders", "records")

    def __init__(self, texts: Sequence[Counts] = ()) -> None:
        every = np.concatenate([np.zeros(0, np.uint32), *(text.keys for text in texts)])
        keys, holders = counted(every)
        # Most features occur once, and count as unseen.
        self.keys, self.holders = keys[holders > 1], holders[holders > 1]
        self.records = np.array(len(texts))

    def holders_of(self, keys: Ints) -> Ints:
        """Return at least 1 for each feature."""
        return np.maximum(look_up(self.keys, self.holders, keys), 1)

    def idf(self, holders: Ints) -> Floats:
        return np.log((int(self.records) + 2) / holders) + 0.5

    def vector(self, text: Counts, holders: Ints, size: int = MAX_FEATURES) -> Entries:
        """Return the heaviest features by sublinear tf-idf, heaviest first, at unit length."""
        kinds = text.keys & _KIND
        weights = (1 + np.log(text.counts)) * self.idf(holders) * _KIND_WEIGHTS.take(kinds)
        # An unseen feature is the least likely to be shared. Unseen words stay, since new reviews
        # bring new words.
        weights *= np.where(holders > 1, 1, np.where(kinds == _BIGRAM, 0, 0.6))
        heaviest = (-weights).argsort(kind="stable")[: min(size, np.count_nonzero(weights))]
        weights = weights.take(heaviest)
        vector = np.empty(len(heaviest), FEATURE)
        vector["key"], vector["weight"] = (
            text.keys.take(heaviest),
            weights / np.sqrt(weights @ weights),
        )
        return vector
