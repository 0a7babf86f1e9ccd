"""Where a text has the stems of a vocabulary's labels, and whether it really says them there."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Flags, Ints, expand_ranges, find, offsets, sums
from keyco.learning.index.labels import LabelIndex
from keyco.text.analysis import Analysis, Runs
from keyco.text.tagging import Tag
from keyco.text.terms import LetterCase, phrase_hashes


class Matches(NamedTuple):
    """Runs with the stems of a label, whatever stop words come between, in the text's order."""

    runs: Runs
    labels: Ints
    keyphrases: Ints

    def where(self, kept: Flags | Ints) -> "Matches":
        return Matches(self.runs.where(kept), self.labels[kept], self.keyphrases[kept])

    def exactness(self, analysis: Analysis, index: LabelIndex) -> dict[str, Flags]:
        """Return what each match shares with its label beyond the stems, most telling first."""
        runs, labels = self.runs, index.forms(self.labels)
        words = _WordPairs.of(self, analysis, index)
        first = analysis.term_tokens.take(runs.starts)
        last = analysis.term_tokens.take(runs.starts + runs.lengths - 1)
        conjunctions = (analysis.tags == Tag.CONJUNCTION).cumsum()
        is_coordinated = conjunctions.take(last) > conjunctions.take(first)
        return {
            "same_form": phrase_hashes(analysis.terms["form"], *runs) == labels.form,
            "inflection": words.all(_is_inflection(words)),
            "whole_words": _has_the_same_edges(words, runs)
            & ~(is_coordinated & (labels.stop_words == 0)),
            "not_a_verb": ~_is_verb(analysis, runs),
            "no_extra_stop_word": last - first + 1 <= runs.lengths + labels.stop_words,
            "whole_label": ~labels.shortened,
        }


class _WordPairs(NamedTuple):
    """Each word of each match, beside the label's word with that stem."""

    matches: Ints
    positions: Ints
    text: Entries
    tags: Ints
    label: Entries
    size: int

    @classmethod
    def of(cls, matches: Matches, analysis: Analysis, index: LabelIndex) -> "_WordPairs":
        segments, positions = expand_ranges(*matches.runs)
        tags = analysis.tags.take(analysis.term_tokens.take(positions))
        label = index.terms_of(matches.labels)[1]
        text = analysis.terms.take(positions)
        return cls(segments, positions, text, tags, label, len(matches.labels))

    def all(self, flags: Flags) -> Flags:
        """Mark the matches whose words are all flagged."""
        flagged: Flags = sums(self.matches, ~flags, self.size) == 0
        return flagged


def find_matches(analysis: Analysis, index: LabelIndex) -> Matches:
    windows, labels, keyphrases = index.find(analysis.window_hashes)
    matches = Matches(analysis.windows.where(windows), labels, keyphrases)
    matches = matches.where(~_is_stop_word(analysis, matches.runs))
    has_acronym = index.forms(matches.labels).has_acronym
    if not has_acronym.any():
        return matches
    words = _WordPairs.of(matches, analysis, index)
    written_so = words.all(~words.label["acronym"] | analysis.acronyms.take(words.positions))
    # Where `AIDS` is written, `Aids` is not.
    places = matches.runs.starts * len(analysis.terms) + matches.runs.lengths
    in_capitals = words.all(~words.label["acronym"] | (words.text["case"] == LetterCase.UPPER))
    taken = find(np.sort(places[has_acronym & written_so & in_capitals]), places)[1]
    return matches.where(np.where(has_acronym, written_so, ~taken))


def _is_inflection(words: _WordPairs) -> Flags:
    """Tell `importations` from `important`. A word in capitals may have lost its accents."""
    text, label = words.text["lemmas"], words.label["lemmas"]
    as_nouns = ((text == label[:, :1]) | (label == text[:, :1])).any(axis=1)
    as_adjectives = (words.tags == Tag.ADJECTIVE) & (words.text["root"] == words.label["root"])
    in_capitals = (words.text["case"] == LetterCase.UPPER) | (
        words.label["case"] == LetterCase.UPPER
    )
    same_letters = words.text["spelling"] == words.label["spelling"]
    same_letters &= words.text["letters"] == words.label["letters"]
    inflected: Flags = as_nouns | as_adjectives | (in_capitals & same_letters)
    return inflected


def _has_the_same_edges(words: _WordPairs, runs: Runs) -> Flags:
    """The text has the stop word that the label opens or ends with, and no hyphen that it lacks.

    So `marin` is not `sous-marin`, nor is `Mont-Afrique` `Afrique`. But an adjective is about its
    first part: `web-based`.
    """
    first = offsets(runs.lengths)
    last = first + runs.lengths - 1
    text, label = words.text, words.label
    before, after = label["stops_before"][first, 0], label["stop_after"].take(last)
    is_adjective = (words.tags.take(last) == Tag.ADJECTIVE) | (
        words.tags.take(last) == Tag.PARTICIPLE
    )
    opens = np.where(
        before > 0, text["stops_before"][first, 0] == before, ~text["hyphen_before"].take(first)
    )
    closes = np.where(
        after > 0,
        text["stop_after"].take(last) == after,
        ~text["hyphen_after"].take(last) | is_adjective,
    )
    same: Flags = opens & closes
    return same


def _is_verb(analysis: Analysis, runs: Runs) -> Flags:
    """Tell `il porte` from `la porte`, and `il est passé` from `le passé`.

    The tagger takes too many nouns for verbs where no subject or auxiliary comes just before.
    """
    tokens = analysis.term_tokens.take(runs.starts)
    tags, previous = analysis.tags.take(tokens), analysis.tags.take(tokens - 1)
    follows_subject = (previous < Tag.PREPOSITION) | (previous == Tag.OTHER)
    is_verb = (tags == Tag.VERB) & follows_subject
    is_verb |= (tags == Tag.PARTICIPLE) & (previous == Tag.VERB)
    is_small = analysis.terms["case"].take(runs.starts) == LetterCase.LOWER
    found: Flags = is_verb & is_small & (runs.lengths == 1)
    return found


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
