"""Evidence from what the domain's indexers usually do."""

import numpy as np

from keyco.arrays import Floats, Ints, firsts, lasts, maxima, sums
from keyco.learning.habits import ANY_KEYPHRASE, Habit
from keyco.learning.shortlist import Shortlist
from keyco.text.terms import pair_hashes


def _rate(successes: Floats | Ints, trials: Floats | Ints, prior: float = 0.15) -> Floats:
    """Return the logarithm of a share, drawn toward the prior while there are few trials."""
    return np.log(np.minimum((successes + 2 * prior) / (trials + 2), 1) / prior)


def habits(shortlist: Shortlist) -> list[Floats]:
    """How often it, or each of its words, is chosen when a text holds it, and when none does."""
    query, size, uses = shortlist.query, shortlist.size, shortlist.uses
    items, words = shortlist.words
    stems, first = words["stem"].astype(np.uint32), firsts(items)
    pairs, paired = pair_hashes(stems[:-1], stems[1:])[~first[1:]], items[~first]
    identities = query.model.vocabulary.keyphrases.values["identity"][shortlist.keyphrases]
    asked = stems, pairs, identities.astype(np.uint32), ANY_KEYPHRASE
    counts = query.habits(np.concatenate(asked))
    of_words, of_pairs = counts[:, : len(stems)], counts[:, len(stems) : len(stems) + len(pairs)]
    chosen = counts[Habit.CHOSEN, len(stems) + len(pairs) :]

    # A longer phrase is held at most as often as its rarest pair.
    rarity = np.maximum(
        maxima(items, 1 / (of_words[Habit.HELD] + 1), size),
        maxima(paired, 1 / (of_pairs[Habit.HELD] + 1), size),
    )
    texts = 1 / np.where(rarity > 0, rarity, 1) - 1
    pair_rates = _rate(of_pairs[Habit.TAKEN], of_pairs[Habit.HELD])
    return [
        # Two habits may share a key, so one may exceed the other.
        *_of_the_whole(np.minimum(shortlist.padded(chosen[:-1]), uses), texts, shortlist),
        *_of_its_words(of_words, shortlist),
        sums(paired, pair_rates, size) / np.maximum(shortlist.lengths - 1, 1),
        *_of_the_domain(int(chosen[-1]), shortlist),
    ]


def _of_the_whole(chosen: Floats, texts: Floats, shortlist: Shortlist) -> list[Floats]:
    uses, records = shortlist.uses, shortlist.query.records
    return [
        np.arange(shortlist.size) < len(shortlist.keyphrases),
        uses > 0,
        np.log1p(uses),
        np.sqrt(uses / (records + 5)),
        np.log1p(texts),
        np.log1p(chosen),
        _rate(chosen, texts),
        _rate(uses, texts),
        (uses - chosen + 0.5) / (uses + 1),
        np.log((uses - chosen + 0.2) / (np.maximum(records - texts, 0) + 10)),
    ]


def _of_its_words(counts: Ints, shortlist: Shortlist) -> list[Floats]:
    size, items = shortlist.size, shortlist.words.items
    first, last = firsts(items), lasts(items)
    share = 1 / shortlist.lengths.take(items)
    held, taken, opens, closes, alone, _ = counts
    rates = _rate(taken, held)
    by_word = (
        rates * share,
        rates * first,
        rates * last,
        _rate(opens, taken, 0.5) * first,
        _rate(closes, taken, 0.5) * last,
        _rate(alone, taken) * share,
        np.log1p(taken) * share,
    )
    extremes = maxima(items, rates, size), maxima(items, -rates, size)
    return [*(sums(items, values, size) for values in by_word), *extremes]


def _of_the_domain(chosen: int, shortlist: Shortlist) -> list[Floats]:
    """What kind of domain this is, so that one bundled ranker can serve them all."""
    query = shortlist.query
    total = int(query.uses.sum())
    traits = (
        np.log1p(query.records),
        np.log((total + 3 * 8) / (query.records + 3)),
        (chosen + 10) / (total + 20),
        query.novelty,
    )
    return list(np.array(traits).repeat(shortlist.size).reshape(len(traits), -1))
