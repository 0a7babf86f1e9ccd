"""Popova's ranking by the mean mutual information of a candidate's pairs of words.

    MI(a, b) = log₂(N·f(a b) / (f(a)·f(b)))

All counts are the record's, of its N nouns and adjectives. A single word scores zero.
"""

from collections.abc import Iterator

import numpy as np

from keyco.arrays import Floats, grouped
from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.statistical.candidates import Candidates
from keyco.methods.words import Phrases
from keyco.suggestions import Suggestion


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    candidates = Candidates(query, options)
    starts, lengths = candidates.phrases
    pairs = Phrases(starts + 1, lengths - 1)
    total = pairs.total(_with_word_before(candidates))
    return candidates.ranked_by(total / np.maximum(pairs.lengths, 1))


def _with_word_before(candidates: Candidates) -> Floats:
    words, frequency = candidates.words, candidates.frequency
    seconds = words.follows.nonzero()[0]
    _, pairs = grouped(words.stems[seconds - 1] * words.distinct + words.stems[seconds])
    together = np.bincount(pairs)[pairs]
    information = np.zeros(len(words))
    information[seconds] = np.log2(
        len(words) * together / (frequency[seconds - 1] * frequency[seconds])
    )
    return information
