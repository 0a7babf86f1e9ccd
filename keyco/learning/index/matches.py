"""Where a text holds the labels of a vocabulary: by stems, whatever stop words come between."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Ints
from keyco.learning.index.vocabulary import VocabularyIndex
from keyco.text.analysis import Analysis, Runs
from keyco.text.tagging import Tag
from keyco.text.terms import LetterCase, phrase_hashes


class Matches(NamedTuple):
    """In the text's order."""

    runs: Runs
    labels: Ints
    keyphrases: Ints

    def where(self, kept: Flags | Ints) -> "Matches":
        return Matches(self.runs.where(kept), self.labels[kept], self.keyphrases[kept])

    def exactness(self, analysis: Analysis, vocabulary: VocabularyIndex) -> dict[str, Flags]:
        """Return what each match shares with its label beyond the stems, most telling first."""
        runs, labels = self.runs, vocabulary.label_forms(self.labels)
        tokens = analysis.term_tokens
        widths = tokens.take(runs.starts + runs.lengths - 1) - tokens.take(runs.starts) + 1
        return {
            "same_form": phrase_hashes(analysis.terms["form"], *runs) == labels.form,
            "same_singular": phrase_hashes(analysis.terms["singular"], *runs) == labels.singular,
            "no_extra_stop_word": widths <= runs.lengths + labels.stop_words,
            "whole_label": ~labels.shortened,
        }


def find_matches(analysis: Analysis, vocabulary: VocabularyIndex) -> Matches:
    windows, labels, keyphrases = vocabulary.find_labels(analysis.window_hashes)
    matches = Matches(analysis.windows.where(windows), labels, keyphrases)
    return matches.where(~_is_stop_word(analysis, matches.runs))


def _is_stop_word(analysis: Analysis, runs: Runs) -> Flags:
    """Tell `son livre` from `le son`, and `it` from `IT`."""
    terms = analysis.terms.take(runs.starts)
    is_noun = analysis.tags.take(analysis.term_tokens.take(runs.starts)) <= Tag.PROPER_NOUN
    is_content = is_noun | (terms["case"] == LetterCase.UPPER) | (terms["homograph"] == 0)
    is_stop_word: Flags = (runs.lengths == 1) & ~is_content
    return is_stop_word


def longest(runs: Runs) -> Runs:
    """Return the runs that do not lie inside another."""
    runs = runs.where(np.lexsort((-runs.lengths, runs.starts)))
    ends = runs.starts + runs.lengths
    return runs.where(ends > np.maximum.accumulate(np.append(0, ends))[:-1])
