"""Popova's word statistics, and the candidates that the selected words form."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from keyco.arrays import Flags, Floats, Ints, expand_ranges, maxima
from keyco.learning.index.keyphraseness import Usage, read_counts
from keyco.learning.query import Query
from keyco.methods.options import MAX_WORDS, SELECTIONS, Options
from keyco.methods.words import Phrases, WordSequence
from keyco.suggestions import Suggestion


class Candidates:
    """Runs of up to four selected nouns and adjectives. Statistics have an entry for each word."""

    def __init__(self, query: Query, options: Options) -> None:
        self._query = query
        self.words = WordSequence.of(query.analysis)
        self.frequency: Ints = np.bincount(self.words.stems)[self.words.stems]
        starts, lengths = self.words.join(self._selected(options), MAX_WORDS)
        long_enough = lengths >= options.min_words
        self.phrases = Phrases(starts[long_enough], lengths[long_enough])

    @cached_property
    def tfidf(self) -> Floats:
        """The idf is the domain's. A hyphenated word has that of its rarest part."""
        segments, terms = expand_ranges(*self.words.runs)
        counts = read_counts(self._query.model.keyphraseness, self._query.analysis.stems[terms])
        df = counts[Usage.IN_TEXT].astype(float)
        # Smoothed, so that it is positive even in an empty domain.
        idf = np.log((self._query.indexed + 2) / (df + 1))
        return self.frequency * maxima(segments, idf, len(self.words))

    @property
    def transition_point(self) -> float:
        """TP = (√(8·I₁ + 1) − 1) / 2, where I₁ counts the words that occur once."""
        return (math.sqrt(8 * np.count_nonzero(self.frequency == 1) + 1) - 1) / 2

    def mean(self, values: Floats | Ints) -> Floats:
        return self.phrases.total(values) / self.phrases.lengths

    def ranked_by(self, scores: Floats) -> Iterator[Suggestion]:
        return self.words.suggest(self._query, self.phrases, scores)

    def _selected(self, options: Options) -> Flags:
        if not options.select:
            return np.ones(len(self.words), np.bool_)
        cutoff = SELECTIONS[options.select] if options.cutoff is None else options.cutoff
        if options.select == "tfidf":
            return self.words.best(self.tfidf, math.ceil(cutoff * self.words.distinct))
        if options.select == "frequency":
            return self.frequency >= cutoff
        return abs(self.frequency - self.transition_point) <= cutoff * self.transition_point
