"""Keyphraseness: how often indexers choose a phrase or a word, given that a text holds it."""

import numpy as np

from keyco.arrays import Columns, Floats, firsts, lasts, maxima, sums
from keyco.learning.index.keyphraseness import ANY_KEYPHRASE, Usage, read_counts
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.text.terms import pair_hashes


def keyphraseness(shortlist: Shortlist) -> Columns:
    """The keyphraseness of each item, of its words, of its bigrams, and of the whole domain."""
    model, size, uses = shortlist.batch.model, shortlist.size, shortlist.uses
    items, words = shortlist.words
    stems, first = words["stem"].astype(np.uint32), firsts(items)
    pairs, paired = pair_hashes(stems[:-1], stems[1:])[~first[1:]], items[~first]
    identities = model.vocabulary.identities(shortlist.keyphrases)
    asked = stems, pairs, identities.astype(np.uint32), ANY_KEYPHRASE
    counts = read_counts(model.keyphraseness, np.concatenate(asked))
    of_words, of_pairs = counts[:, : len(stems)], counts[:, len(stems) : len(stems) + len(pairs)]
    chosen = counts[Usage.KEYPHRASE_CHOSEN, len(stems) + len(pairs) :]

    # A phrase is in at most as many texts as its rarest word or bigram.
    rarity = np.maximum(
        maxima(items, 1 / (of_words[Usage.IN_TEXT] + 1), size),
        maxima(paired, 1 / (of_pairs[Usage.IN_TEXT] + 1), size),
    )
    texts = 1 / np.where(rarity > 0, rarity, 1) - 1
    pair_rates = _log_rate(of_pairs[Usage.CHOSEN], of_pairs[Usage.IN_TEXT])
    return {
        # Two hashes may collide, so the count of present uses may exceed that of all uses.
        **_of_the_phrase(np.minimum(shortlist.padded(chosen[:-1]), uses), texts, shortlist),
        **_of_its_words(of_words, shortlist),
        "mean_bigram_rate": sums(paired, pair_rates, size) / np.maximum(shortlist.lengths - 1, 1),
        **_of_the_domain(int(chosen[-1]), shortlist),
    }


def _log_rate(successes: Floats, trials: Floats, prior: float = 0.15) -> Floats:
    """Return ln(p / prior), where p = min(1, (successes + 2·prior) / (trials + 2))."""
    return np.log(np.minimum((successes + 2 * prior) / (trials + 2), 1) / prior)


def _of_the_phrase(present: Floats, texts: Floats, shortlist: Shortlist) -> Columns:
    """Of the records, `texts` hold the item, `uses` carry it, and `present` do both."""
    uses, records = shortlist.uses, shortlist.batch.indexed
    return {
        "is_keyphrase": shortlist.is_keyphrase,
        "is_used": uses > 0,
        "uses": np.log1p(uses),
        "share_of_records": np.sqrt(uses / (records + 5)),
        "texts": np.log1p(texts),
        "present_uses": np.log1p(present),
        "present_rate": _log_rate(present, texts),
        "uses_per_text": _log_rate(uses, texts),
        "absent_share": (uses - present + 0.5) / (uses + 1),
        "absent_rate": np.log((uses - present + 0.2) / (np.maximum(records - texts, 0) + 10)),
    }


def _of_its_words(counts: Floats, shortlist: Shortlist) -> Columns:
    """A word's rate is that of its being in a record's keyphrases, given that it is in the text.

    `counts` has shape (usages, the items' words).
    """
    size, items = shortlist.size, shortlist.words.items
    first, last = firsts(items), lasts(items)
    share = 1 / shortlist.lengths.take(items)
    in_text, chosen, as_first, as_last, as_only = counts[: Usage.KEYPHRASE_CHOSEN]
    rates = _log_rate(chosen, in_text)
    by_word = {
        "mean_word_rate": rates * share,
        "first_word_rate": rates * first,
        "last_word_rate": rates * last,
        "first_word_as_first": _log_rate(as_first, chosen, 0.5) * first,
        "last_word_as_last": _log_rate(as_last, chosen, 0.5) * last,
        "mean_word_as_only": _log_rate(as_only, chosen) * share,
        "mean_word_chosen": np.log1p(chosen) * share,
    }
    return {
        **{name: sums(items, values, size) for name, values in by_word.items()},
        "max_word_rate": maxima(items, rates, size),
        "max_negated_word_rate": maxima(items, -rates, size),
    }


def _of_the_domain(present: int, shortlist: Shortlist) -> Columns:
    """The same for every item. They let one bundled ranker serve domains of every kind."""
    model, records = shortlist.batch.model, shortlist.batch.indexed
    total = int(model.uses.sum())
    traits = {
        "domain_records": np.log1p(records),
        "domain_keyphrases_per_record": np.log((total + 3 * 8) / (records + 3)),
        "domain_present_share": (present + 10) / (total + 20),
        "domain_novelty": model.novelty,
    }
    return {name: np.full(shortlist.size, value, np.float32) for name, value in traits.items()}
