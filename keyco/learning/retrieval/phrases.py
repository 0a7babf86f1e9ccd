"""The phrases of a text that are worth ranking as new keyphrases.

These go beyond the candidates: parts of one, several joined by a preposition, and runs with a
participle, a number or a word that the tagger may have mistaken.
"""

import numpy as np

from keyco.arrays import Ints, best_of_each, find, grouped, keyed, maxima, stable_order
from keyco.text.analysis import Analysis, Runs
from keyco.text.tagging import Tag

# How much a token counts against a phrase, by `Tag`: inside it, and on top of that at either end.
_INSIDE = np.array([0, 0, 0, 5, 5, 12, 10, 3, 20, 90, 15])
_FIRST = np.array([0, 0, 0, 7, 3, 5, 90, 90, 90, 90, 5])
_LAST = np.array([0, 0, 2, 5, 5, 5, 90, 90, 90, 90, 90])
_CUT = 5
_IMPOSSIBLE = 90
_WORST = 26


class PosPenalties:
    """Gives each run's part-of-speech penalty, which is 0 for a whole, short candidate.

    It adds up its tags' penalties, `_CUT` for each end that cuts a candidate, and 4 for each term
    past the third. A run is `_IMPOSSIBLE` if it splits a token, has no noun or adjective, or opens
    or ends with a stop word's homograph that is no noun there, or is all that it has.
    """

    def __init__(self, analysis: Analysis) -> None:
        terms, tokens, nominal = analysis.terms, analysis.term_tokens, analysis.nominal
        tags, inside = analysis.tags.take(tokens), _INSIDE.take(analysis.tags)
        self._homographs = (terms["homograph"] > 0) & ~terms["acronym"]
        stop_words, splits = self._homographs & (tags > Tag.PROPER_NOUN), terms["opens"] == 0
        # What each term adds as a run's first, and as its last. Their sum has the tags between.
        so_far = inside.cumsum().take(tokens)
        self._opening = _FIRST.take(tags) + _CUT * nominal.take(tokens - 1) + inside.take(tokens)
        self._opening += _IMPOSSIBLE * (stop_words | splits) - so_far
        self._closing = _LAST.take(tags) + _CUT * nominal.take(tokens + 1, mode="wrap") + so_far
        self._closing[:-1] += _IMPOSSIBLE * (stop_words[:-1] | splits[1:])
        self._nominals_so_far = nominal.cumsum().take(tokens)
        self._nominals_before = self._nominals_so_far - nominal.take(tokens)

    def __call__(self, runs: Runs) -> Ints:
        first, last = runs.starts, runs.starts + runs.lengths - 1
        impossible = self._nominals_so_far.take(last) == self._nominals_before.take(first)
        impossible |= self._homographs.take(first) & (runs.lengths == 1)
        penalties: Ints = self._opening.take(first) + self._closing.take(last)
        penalties += _IMPOSSIBLE * impossible + 4 * np.maximum(runs.lengths - 3, 0)
        return penalties


def best_phrases(analysis: Analysis, penalties: Ints, known: Ints, count: int) -> tuple[Ints, Runs]:
    """Return every occurrence of each text's best phrases, and the number of each one's phrase.

    `penalties` are those of its windows. `known` are the runs that spell a keyphrase, as their
    hashes keyed by text. A phrase's best-formed occurrence comes first.
    """
    possible = (penalties <= _WORST).nonzero()[0]
    runs, penalties = analysis.windows.where(possible), penalties.take(possible)
    texts, in_title = analysis.texts.take(runs.starts), analysis.in_title.take(runs.starts)
    phrases, phrase = grouped(keyed(texts, analysis.window_hashes.take(possible)))
    scores = maxima(phrase, 10.0 + _WORST - penalties + 3 * in_title, len(phrases))
    scores += 5 * np.log(np.bincount(phrase))
    scores[find(np.sort(known), phrases)[1]] = 0
    chosen = best_of_each(phrases >> 32, scores, count, phrases)
    numbers = np.full(len(phrases), -1)
    numbers[chosen] = np.arange(len(chosen))
    kept = (numbers.take(phrase) >= 0).nonzero()[0]
    numbers = numbers.take(phrase.take(kept))
    order = stable_order(numbers << 6 | penalties.take(kept) << 1 | in_title.take(kept))
    return numbers.take(order), runs.where(kept.take(order))
