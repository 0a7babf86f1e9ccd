"""Texts as tf-idf vectors of n-grams: their stems, those in pairs, and their words' two ends."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints, counted, look_up, ranked, sums
from keyco.tables import ArrayState
from keyco.text.analysis import ContentTerms
from keyco.text.terms import bigrams

MAX_NGRAMS = 100

# An n-gram's key holds its kind in the two lowest bits: a stem, a prefix, a suffix or a bigram.
_KIND = np.uint32(3)
_KIND_WEIGHTS = np.array([1.0, 0.8, 0.6, 0.7], np.float32)
# An unseen n-gram is the least likely to be shared. Words stay, since new reviews bring new words.
_UNSEEN_WEIGHTS = _KIND_WEIGHTS * np.array([0.6, 0.6, 0.6, 0], np.float32)
_SHORTEST_COMPOUND = 10


class NgramCounts(NamedTuple):
    """How often each of some texts holds each of its n-grams, in order of the n-grams."""

    keys: Ints
    texts: Ints
    counts: Ints

    @classmethod
    def of(cls, keys: Ints, texts: Ints) -> "NgramCounts":
        """Count the occurrences of 32-bit keys in fewer than 65,536 texts."""
        pairs, counts = counted(keys.astype(np.int64) << 16 | texts)
        return cls((pairs >> 16).astype(np.uint32), pairs.astype(np.uint16), counts)


class Vectors(NamedTuple):
    """The n-grams of some texts, text by text and heaviest first. Each text has unit length."""

    texts: Ints
    keys: Ints
    weights: Floats
    df: Ints


def stem_keys(stems: Ints) -> Ints:
    return stems.astype(np.uint32) & ~_KIND


def count_ngrams(content: ContentTerms) -> NgramCounts:
    """Count stems, pairs of stems, and words' two ends. The title counts twice."""
    terms, letters = content.terms, content.terms["letters"]
    words, compounds = letters.nonzero()[0], (letters >= _SHORTEST_COMPOUND).nonzero()[0]
    pairs, paired = bigrams(content.stems)
    kinds = content.stems[words], terms["prefix"][words], terms["suffix"][compounds], pairs
    keys = np.concatenate([hashes & ~_KIND | kind for kind, hashes in enumerate(kinds)])
    positions = np.concatenate([words, words, compounds, paired])
    texts, in_title = content.texts.take(positions), content.in_title.take(positions)
    return NgramCounts.of(np.append(keys, keys[in_title]), np.append(texts, texts[in_title]))


class IdfTable(ArrayState):
    """Each n-gram's document frequency, `df`, when the domain was last trained."""

    STATE = ("keys", "df", "records")

    def __init__(self, ngrams: Iterable[NgramCounts] = (), records: int = 0) -> None:
        keys, df = counted(
            np.concatenate([np.zeros(0, np.uint32), *(each.keys for each in ngrams)])
        )
        # Most n-grams occur once, and count as unseen.
        self.keys, self.df = keys[df > 1], df[df > 1]
        self.records = np.array(records)

    def document_frequencies(self, keys: Ints) -> Ints:
        """Return each n-gram's df. An unseen one has 1."""
        return np.maximum(look_up(self.keys, self.df, keys), 1)

    def idf(self, df: Ints | Floats) -> Floats:
        """Return ln((records + 2) / df) + 0.5."""
        return np.log((int(self.records) + 2) / df) + 0.5

    def vectors(self, ngrams: NgramCounts, df: Ints, size: int = MAX_NGRAMS) -> Vectors:
        """Return each text's `size` heaviest n-grams by sublinear tf-idf."""
        kinds, texts = ngrams.keys & _KIND, ngrams.texts.astype(np.intp)
        weights = (1 + np.log(ngrams.counts, dtype=np.float32)) * self.idf(df.astype(np.float32))
        weights *= np.where(df > 1, _KIND_WEIGHTS.take(kinds), _UNSEEN_WEIGHTS.take(kinds))
        order, ranks = ranked(texts, weights)
        heaviest = order[ranks < size]
        heaviest = heaviest[weights.take(heaviest) > 0]
        texts, weights = texts.take(heaviest), weights.take(heaviest)
        weights = weights / np.sqrt(sums(texts, weights * weights, 0)).take(texts)
        return Vectors(texts, ngrams.keys.take(heaviest), weights, df.take(heaviest))
