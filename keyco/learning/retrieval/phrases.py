"""The phrases of a text that are worth ranking as new keyphrases.

These go beyond the candidates: parts of one, several joined by a preposition, and runs with a
participle, a number or a word that the tagger may have mistaken.
"""

import numpy as np

from keyco.arrays import Floats, Ints, best, find, grouped, maxima
from keyco.text.analysis import Analysis, Runs
from keyco.text.tagging import Tag

# How much a token counts against a phrase, by `Tag`: inside it, and on top of that at either end.
_INSIDE = np.array([0, 0, 0, 0.5, 0.5, 1.2, 1.0, 0.3, 2.0, 9, 1.5])
_FIRST = np.array([0, 0, 0, 0.7, 0.3, 0.5, 9, 9, 9, 9, 0.5])
_LAST = np.array([0, 0, 0.2, 0.5, 0.5, 0.5, 9, 9, 9, 9, 9])
_CUT = 0.5
_WORST = 2.6


def pos_penalties(analysis: Analysis, runs: Runs) -> Floats:
    """Return each run's part-of-speech penalty, which is 0 for a whole, short candidate.

    It adds up its tags' penalties, `_CUT` for each end that cuts a candidate, 0.4 for each term
    past the third, and 9 if it splits a token, has no noun or adjective, or opens or ends with a
    stop word's homograph that is no noun there, or is all that it has.
    """
    tags, nominal = analysis.tags, np.append(analysis.nominal, False)
    afters = runs.starts + runs.lengths
    first, last = analysis.term_tokens.take(runs.starts), analysis.term_tokens.take(afters - 1)
    inside = np.append(0, _INSIDE.take(tags).cumsum())
    nominals = np.append(0, nominal.cumsum())
    opens = np.append(analysis.terms["opens"] > 0, True)
    impossible = ~(opens.take(runs.starts) & opens.take(afters))
    impossible |= nominals.take(last + 1) == nominals.take(first)
    homographs = (analysis.terms["homograph"] > 0) & ~analysis.terms["acronym"]
    stop_words = homographs & (tags.take(analysis.term_tokens) > Tag.PROPER_NOUN)
    impossible |= stop_words.take(runs.starts) | stop_words.take(afters - 1)
    impossible |= homographs.take(runs.starts) & (runs.lengths == 1)
    penalties: Floats = inside.take(last + 1) - inside.take(first) + 9 * impossible
    penalties += _FIRST.take(tags.take(first)) + _LAST.take(tags.take(last))
    penalties += _CUT * nominal.take(first - 1) + _CUT * nominal.take(last + 1)
    return penalties + 0.4 * np.maximum(runs.lengths - 3, 0)


def best_phrases(analysis: Analysis, known: Ints, count: int) -> tuple[Ints, Runs]:
    """Return every occurrence of the best phrases, and the number of each one's phrase.

    `known` are the runs that spell a keyphrase, as their hashes.
    """
    windows, penalty = analysis.windows, pos_penalties(analysis, analysis.windows)
    possible = (penalty <= _WORST).nonzero()[0]
    hashes, phrase = grouped(analysis.window_hashes.take(possible))
    in_title = windows.starts.take(possible) < analysis.title_terms
    scores = maxima(phrase, 1 + _WORST - penalty.take(possible) + 0.3 * in_title, len(hashes))
    scores += 0.5 * np.log(np.bincount(phrase))
    scores[find(np.sort(known), hashes)[1]] = 0
    chosen = best(scores, count, hashes)
    numbers = np.full(len(hashes), -1)
    numbers[chosen] = np.arange(len(chosen))
    numbers = numbers.take(phrase)
    # Each phrase's best-formed occurrence comes first.
    order = np.lexsort((in_title, penalty.take(possible).round(3), numbers))
    order = order[numbers.take(order) >= 0]
    return numbers.take(order), windows.where(possible.take(order))
