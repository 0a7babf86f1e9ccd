"""A text as a tf-idf vector of n-grams: its stems, their bigrams, and its words' two ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Floats, Ints, counted, look_up
from keyco.tables import ArrayState
from keyco.text.terms import bigrams

NGRAM = np.dtype([("key", "<u4"), ("weight", "<f4")])
MAX_NGRAMS = 100

# An n-gram's key holds its kind in the two lowest bits.
_STEM, _PREFIX, _SUFFIX, _BIGRAM = range(4)
_KIND = np.uint32(3)
_KIND_WEIGHTS = np.array([1.0, 0.8, 0.6, 0.7])
_SHORTEST_COMPOUND = 10


class NgramCounts(NamedTuple):
    """A text's distinct n-grams, in order, and how often it holds each."""

    keys: Ints
    counts: Ints


def stem_keys(stems: Ints) -> Ints:
    return stems.astype(np.uint32) & ~_KIND


def count_ngrams(terms: Entries, title_terms: int) -> NgramCounts:
    """Count stems, pairs of stems, and words' two ends. The title counts twice."""
    stems, prefixes, suffixes, letters = (
        np.concatenate([terms[name][: title_terms + 1], terms[name]])
        for name in ("stem", "prefix", "suffix", "letters")
    )
    stems, words = stems.astype(np.uint32), letters > 0
    kinds = stems[words], prefixes[words], suffixes[letters >= _SHORTEST_COMPOUND], bigrams(stems)
    keys = np.concatenate([hashes & ~_KIND | kind for kind, hashes in enumerate(kinds)])
    return NgramCounts(*counted(keys))


class IdfTable(ArrayState):
    """Each n-gram's document frequency, `df`, when the domain was last trained."""

    STATE = ("keys", "df", "records")

    def __init__(self, texts: Sequence[NgramCounts] = ()) -> None:
        every = np.concatenate([np.zeros(0, np.uint32), *(text.keys for text in texts)])
        keys, df = counted(every)
        # Most n-grams occur once, and count as unseen.
        self.keys, self.df = keys[df > 1], df[df > 1]
        self.records = np.array(len(texts))

    def document_frequencies(self, keys: Ints) -> Ints:
        """Return each n-gram's df. An unseen one has 1."""
        return np.maximum(look_up(self.keys, self.df, keys), 1)

    def idf(self, df: Ints) -> Floats:
        """Return ln((records + 2) / df) + 0.5."""
        return np.log((int(self.records) + 2) / df) + 0.5

    def vector(self, text: NgramCounts, df: Ints, size: int = MAX_NGRAMS) -> Entries:
        """Return the heaviest n-grams by sublinear tf-idf, heaviest first, at unit length."""
        kinds = text.keys & _KIND
        weights = (1 + np.log(text.counts)) * self.idf(df) * _KIND_WEIGHTS.take(kinds)
        # An unseen n-gram is the least likely to be shared. Unseen words stay, since new reviews
        # bring new words.
        weights *= np.where(df > 1, 1, np.where(kinds == _BIGRAM, 0, 0.6))
        heaviest = (-weights).argsort(kind="stable")[: min(size, np.count_nonzero(weights))]
        weights = weights.take(heaviest)
        vector = np.empty(len(heaviest), NGRAM)
        vector["key"], vector["weight"] = (
            text.keys.take(heaviest),
            weights / np.sqrt(weights @ weights),
        )
        return vector
