"""For the methods that score words first, and then join neighbouring words into phrases."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Floats, Ints, expand_ranges, grouped, sums
from keyco.learning.query import Query
from keyco.methods.wording import extracted
from keyco.suggestions import Suggestion
from keyco.text.analysis import Analysis, Runs
from keyco.text.terms import phrase_hashes


class Phrases(NamedTuple):
    """Runs of neighbouring words, in the text's order."""

    starts: Ints
    lengths: Ints

    def total(self, values: Floats | Ints) -> Floats:
        """Add up a value for each word over each phrase."""
        segments, words = expand_ranges(self.starts, self.lengths)
        return sums(segments, values[words], len(self.starts))


@dataclass(frozen=True, eq=False)
class WordSequence:
    """A text's nouns and adjectives, with an entry for each occurrence, in order."""

    runs: Runs
    """Its terms: `web-based` has two."""
    stems: Ints
    """Equal for words with the same stem, and numbered from 0."""
    follows: Flags
    """Whether it comes straight after the word before it."""

    @classmethod
    def of(cls, analysis: Analysis) -> "WordSequence":
        tokens = analysis.nominal.nonzero()[0]
        starts = analysis.term_tokens.searchsorted(tokens)
        runs = Runs(starts, analysis.term_tokens.searchsorted(tokens, "right") - starts)
        _, stems = grouped(phrase_hashes(analysis.terms["stem"], *runs))
        return cls(runs, stems, np.diff(tokens, prepend=-2) == 1)

    def __len__(self) -> int:
        return len(self.stems)

    @property
    def distinct(self) -> int:
        return int(self.stems.max(initial=-1)) + 1

    def best(self, scores: Floats, count: int) -> Flags:
        """Mark every occurrence of the `count` best stems. Ties go by position."""
        _, first = np.unique(self.stems, return_index=True)
        return np.isin(self.stems, np.lexsort((first, -scores[first]))[:count])

    def join(self, kept: Flags, longest: int) -> Phrases:
        """Return the runs of kept words. One that is too long is cut into several."""
        words = kept.nonzero()[0]
        opens = ~self.follows[words] | (np.diff(words, prepend=-2) > 1)
        places = np.arange(len(words))
        places -= np.maximum.accumulate(places * opens)
        firsts = (places % longest == 0).nonzero()[0]
        return Phrases(words[firsts], np.diff(firsts, append=len(words)))

    def suggest(self, query: Query, phrases: Phrases, scores: Floats) -> Iterator[Suggestion]:
        """Yield each distinct phrase, best first. Ties go by position."""
        last = phrases.starts + phrases.lengths - 1
        starts = self.runs.starts[phrases.starts]
        runs = Runs(starts, self.runs.starts[last] + self.runs.lengths[last] - starts)
        hashes = phrase_hashes(query.analysis.terms["stem"], *runs)
        _, firsts = np.unique(hashes, return_index=True)
        scores = scores.round(12)
        for first in firsts[np.lexsort((firsts, -scores[firsts]))]:
            yield extracted(query, runs.where(hashes == hashes[first]), scores[first])
