"""Evidence from what the domain's indexers usually do."""

import numpy as np

from keyco.arrays import Floats, Ints, firsts, maxima, sums
from keyco.learning.habits import ANY_CHOSEN, Habit, keys_of
from keyco.learning.shortlist import Shortlist
from keyco.text.terms import pair_hashes


def _rate(successes: Floats | Ints, trials: Floats | Ints, prior: float = 0.15) -> Floats:
    """Return the logarithm of a share, drawn toward the prior while there are few trials."""
    return np.log(np.minimum((successes + 2 * prior) / (trials + 2), 1) / prior)


def habits(shortlist: Shortlist) -> list[Floats]:
    """How often it, or each of its words, is chosen when a text holds it, and when none does."""
    query, size, uses = shortlist.query, shortlist.size, shortlist.uses
    items, words = shortlist.words
    stems = words["stem"].astype(np.uint32)
    first = firsts(items)
    last = np.append(first[1:], True)[: len(items)]
    lengths = np.bincount(items, minlength=size)
    by_word = Habit.HELD, Habit.TAKEN, Habit.OPENS, Habit.CLOSES, Habit.ALONE
    counts = query.habits(np.concatenate([keys_of(habit, stems) for habit in by_word]))
    held, taken, opens, closes, alone = counts.reshape(len(by_word), -1)
    pairs, paired = pair_hashes(stems[:-1], stems[1:])[~first[1:]], items[~first]
    pair_held, pair_taken = query.habits(pairs), query.habits(keys_of(Habit.TAKEN, pairs))

    # A longer phrase is held at most as often as its rarest pair.
    rarity = maxima(items, 1 / (held + 1), size)
    rarity = np.maximum(rarity, maxima(paired, 1 / (pair_held + 1), size))
    texts = 1 / np.where(lengths > 0, rarity, 1) - 1
    identities = query.model.vocabulary.keyphrases.values["identity"][shortlist.keyphrases]
    chosen = shortlist.padded(query.habits(keys_of(Habit.CHOSEN, identities)))
    chosen = np.minimum(chosen, uses)  # Two habits may share a key.
    word_rates, pair_rates = _rate(taken, held), _rate(pair_taken, pair_held)
    return [
        np.arange(size) < len(shortlist.keyphrases),
        uses > 0,
        np.log1p(uses),
        np.log((uses + 0.2) / (query.records + 10)),
        np.sqrt(uses / (query.records + 5)),
        np.log1p(texts),
        np.log1p(chosen),
        _rate(chosen, texts),
        _rate(uses, texts),
        (uses - chosen + 0.5) / (uses + 1),
        np.log((uses - chosen + 0.2) / (np.maximum(query.records - texts, 0) + 10)),
        sums(items, word_rates, size) / np.maximum(lengths, 1),
        maxima(items, word_rates, size),
        maxima(items, -word_rates, size),
        sums(items, first * word_rates, size),
        sums(items, last * word_rates, size),
        sums(items, first * _rate(opens, held), size),
        sums(items, last * _rate(closes, held), size),
        sums(items, first * _rate(opens, taken, 0.5), size),
        sums(items, last * _rate(closes, taken, 0.5), size),
        sums(items, _rate(alone, taken), size) / np.maximum(lengths, 1),
        sums(items, np.log1p(taken), size) / np.maximum(lengths, 1),
        sums(paired, pair_rates, size) / np.maximum(lengths - 1, 1),
        *_context(shortlist),
    ]


def _context(shortlist: Shortlist) -> list[Floats]:
    """Whether the words on either side are ones that indexers keep: then it may be cut short."""
    query, (items, runs) = shortlist.query, shortlist.occurrences
    stems = query.analysis.terms["stem"].astype(np.uint32)
    rates = _rate(query.habits(keys_of(Habit.TAKEN, stems)), query.habits(stems))
    adjacent = (np.diff(query.analysis.term_tokens) <= 1) & (stems[:-1] > 0) & (stems[1:] > 0)
    before = np.append(0, np.exp(rates[:-1]) * adjacent).take(runs.starts)
    after = np.append(np.exp(rates[1:]) * adjacent, 0).take(runs.starts + runs.lengths - 1)
    counts = np.maximum(shortlist.counts, 1)
    return [np.sqrt(sums(items, side, shortlist.size) / counts) for side in (before, after)]


def domain(shortlist: Shortlist) -> list[Floats]:
    """What kind of domain this is, so that one bundled ranker can serve them all."""
    query = shortlist.query
    total = int(query.uses.sum())
    traits = (
        np.log1p(query.records),
        np.log((total + 3 * 8) / (query.records + 3)),
        (query.habits(ANY_CHOSEN)[0] + 10) / (total + 20),
        (np.count_nonzero(query.uses == 1) + 10) / (total + 10),
    )
    return list(np.repeat(traits, shortlist.size).reshape(len(traits), -1))
