"""A ridge regression over all records for each frequent keyphrase, which training fixes.

Nearest neighbours say little about a keyphrase that is spread over records of every subject, such
as *Female* or *Retrospective Studies*. A regression weighs the common words that do.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Floats, Ints, find, stable_order, sums
from keyco.learning.index.idf import NgramCounts
from keyco.tables import ArrayState, Rows
from keyco.text.terms import bigrams

FITTED = np.dtype([("identity", "<u8"), ("digest", "<u8")])
"""A record that something was fitted on: the checksums of its id and of its digest."""


class TextVectors(NamedTuple):
    """For each n-gram of some texts, text by text: its row of the weights, and its value."""

    texts: Ints
    rows: Ints
    values: Floats


class Classifiers(ArrayState):
    """`weights` has shape (n-grams, keyphrases). Without a training, it has no column."""

    STATE = (
        *("ngrams", "root_idf", "handles", "weights", "unit", "intercepts"),
        *("fitted", "leverages", "targets"),
    )

    def __init__(self) -> None:
        self.ngrams: Ints = np.zeros(0, np.uint32)
        self.root_idf: Floats = np.zeros(0, np.float32)
        self.handles: Ints = np.zeros(0, np.uint64)
        """The checksum of each column's keyphrase's handle."""
        self.weights: Ints = np.zeros((0, 0), np.int16)
        self.unit: Floats = np.ones(1, np.float32)
        """What 1 in `weights` stands for."""
        self.intercepts: Floats = np.zeros(0, np.float32)
        self.fitted = np.zeros(0, FITTED)
        """The records that it was fitted on, by identity. `targets` has the columns of each."""
        self.leverages: Floats = np.zeros(0, np.float32)
        self.targets = Rows(np.int16)

    def vectors(self, ngrams: NgramCounts) -> TextVectors:
        """Return the n-grams that have weights, as (1 + ln tf)·√idf at unit length."""
        rows, known = find(self.ngrams, ngrams.keys)
        at = known.nonzero()[0]
        at = at.take(stable_order(ngrams.texts.take(at)))
        texts, rows = ngrams.texts.take(at).astype(np.intp), rows.take(at)
        values = (1 + np.log(ngrams.counts.take(at), dtype=np.float32)) * self.root_idf.take(rows)
        values /= np.sqrt(sums(texts, values * values, 0)).take(texts)
        return TextVectors(texts, rows, values)

    def predict(self, ngrams: NgramCounts, fitted: Ints) -> Floats:
        """Return the predictions for some texts; shape (texts, columns).

        `fitted` has each text's position among the fitted records, or -1. Such a record, with its
        leverage h and its targets y, gets the leave-one-out prediction: (ŷ − h·y) / (1 − h).
        """
        texts, rows, values = self.vectors(ngrams)
        predicted = np.empty((len(fitted), len(self.handles)), np.float32)
        for text, (first, after) in enumerate(pairwise(texts.searchsorted(range(len(fitted) + 1)))):
            weights = self.weights.take(rows[first:after], axis=0).astype(np.float32)
            predicted[text] = values[first:after] @ weights
        predicted *= self.unit
        predicted += self.intercepts
        own = (fitted >= 0).nonzero()[0]
        leverages = self.leverages.take(fitted.take(own))
        segments, columns = self.targets.gather(fitted.take(own))
        predicted[own.take(segments), columns] -= leverages.take(segments)
        predicted[own] /= 1 - leverages[:, None]
        return predicted


def count_words(texts: Ints, stems: Ints, in_title: Flags) -> NgramCounts:
    """Count the stems and their bigrams. The title counts three times."""
    words, (pairs, paired) = stems.nonzero()[0], bigrams(stems)
    keys, positions = np.append(stems.take(words), pairs), np.append(words, paired)
    times = 1 + 2 * in_title.take(positions)
    return NgramCounts.of(keys.repeat(times), texts.take(positions).repeat(times))
