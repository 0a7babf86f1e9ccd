"""Features from the single words of each item, wherever the text holds them."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import (
    Columns,
    Entries,
    Flags,
    Floats,
    Ints,
    find,
    firsts,
    grouped,
    keyed,
    lasts,
    maxima,
    relative,
    stable_order,
    sums,
)
from keyco.learning.retrieval.shortlist import Shortlist

_GRAM_BITS = 14


class _WordOccurrences(NamedTuple):
    """Where a text holds each of some words."""

    counts: Floats
    in_title: Flags
    earliness: Floats
    """1 / √(its first position among the terms, from 1); 0 if it is absent."""
    sentences: Ints
    """A bit for each sentence. They share 32 bits, which only blurs those of a long text."""


def label_words(shortlist: Shortlist) -> Columns:
    """How much of each item's wording the text holds, and how rare and long that wording is.

    The first ten columns are means over its words, weighted by idf. An unseen word's idf is 1.
    """
    idf_table = shortlist.batch.model.idf_table
    size = shortlist.size
    items, words = shortlist.words
    stem, prefix = _occurrences(shortlist, "stem"), _occurrences(shortlist, "prefix")
    df = np.maximum(words["df"] - shortlist.fitting * np.sign(stem.counts), 1)
    idf = idf_table.idf(df) / idf_table.idf(np.ones(1))
    total_idf = sums(items, idf, size)
    shares = idf / total_idf.take(items)
    tf_idf = np.log1p(stem.counts) * idf
    weight = sums(items, tf_idf, size)
    by_word: Columns = {
        "stem_in_text": stem.counts > 0,
        "stem_in_title": stem.in_title,
        "stem_earliness": stem.earliness,
        "stem_frequency": np.log1p(stem.counts),
        "prefix_in_text": prefix.counts > 0,
        "prefix_in_title": prefix.in_title,
        "prefix_frequency": np.log1p(prefix.counts),
        "in_compound": find(
            shortlist.retrieval.parts, keyed(shortlist.word_records, words["stem"])
        )[1],
        **_shared_four_grams(shortlist),
    }
    return {
        **{name: sums(items, shares * values, size) for name, values in by_word.items()},
        "last_word_tf_idf": sums(items, lasts(items) * tf_idf, size),
        "best_sentence": _best_sentence(items, shares, stem.sentences, size),
        "tf_idf": np.sqrt(weight),
        "relative_tf_idf": relative(weight, shortlist.records),
        "max_idf": maxima(items, idf, size),
        "mean_idf": total_idf / np.maximum(shortlist.lengths, 1),
        "one_word": shortlist.lengths == 1,
        "two_words": shortlist.lengths == 2,
        "words": np.log1p(shortlist.lengths, dtype=np.float32),
        "letters": np.log1p(sums(items, words["letters"], size)),
    }


def _occurrences(shortlist: Shortlist, field: str) -> _WordOccurrences:
    analysis = shortlist.batch.analysis
    keys = keyed(analysis.texts, analysis.terms[field])
    order = stable_order(keys)
    opens = firsts(keys.take(order))
    starts = opens.nonzero()[0]
    first = order.take(starts)
    at, found = find(keys.take(first), keyed(shortlist.word_records, shortlist.words.terms[field]))
    bits = 1 << (analysis.sentences.take(analysis.term_tokens.take(order)) & 31)
    return _WordOccurrences(
        counts=np.bincount(opens.cumsum()).astype(np.float32).take(at + 1) * found,
        in_title=analysis.in_title.take(first).take(at) & found,
        earliness=(1 / np.sqrt(analysis.places.take(first) + 1)).take(at) * found,
        sentences=np.bitwise_or.reduceat(bits, starts).take(at) * found,
    )


def _best_sentence(items: Ints, shares: Floats, sentences: Ints, size: int) -> Floats:
    """Return the largest share of each item's idf that one sentence holds."""
    bits: Flags = np.unpackbits(sentences.astype(np.uint32).view(np.uint8)).view(np.bool_)
    cells = bits.nonzero()[0]
    word, sentence = cells >> 5, cells & 31
    by_sentence = sums(sentence * size + items.take(word), shares.take(word), 32 * size)
    best: Floats = by_sentence.reshape(32, size).max(axis=0)
    return best


def _shared_four_grams(shortlist: Shortlist) -> Columns:
    """The share of each word's character 4-grams that the text has, and that the title has.

    This finds derived forms, and compounds that the text spells apart.
    """
    analysis = shortlist.batch.analysis
    text, own = _four_grams(analysis.terms), _four_grams(shortlist.words.terms)
    text += analysis.texts << _GRAM_BITS
    where = np.zeros(len(analysis) << _GRAM_BITS, np.uint8)
    where[text] = 1
    where[text[:, analysis.in_title]] = 2
    where[:: 1 << _GRAM_BITS] = 0
    found = where.take(own + (shortlist.word_records << _GRAM_BITS))
    counts = np.array([own > 0, found > 0, found > 1]).sum(axis=1, dtype=np.uint8)
    in_text, in_title = counts[1:] / np.maximum(counts[0], 1)
    return {"four_grams_in_text": in_text, "four_grams_in_title": in_title}


def _four_grams(terms: Entries) -> Ints:
    """Return the hashes of each term's character 4-grams, then zeros; shape (17, terms)."""
    width = terms.dtype["spelling"].itemsize
    spellings = terms["spelling"].tobytes() + bytes(width)
    runs = np.ndarray((width - 3, len(terms)), "<u4", spellings, strides=(1, width)).copy()
    runs[1:] *= runs[1:] >= 1 << 24
    hashes: Ints = runs * np.uint32(0x9E3779B1) >> 32 - _GRAM_BITS
    return hashes.astype(np.intp)


def word_votes(shortlist: Shortlist) -> Columns:
    """A word's votes are the positive predictions, by regression, for other items with its prefix.

    The columns are their mean, maximum and minimum over each item's words.
    """
    size, (items, words) = shortlist.size, shortlist.words
    predicted = shortlist.retrieval.regression.take(shortlist.hits)
    own = shortlist.padded(np.maximum(predicted, 0)).take(items)
    prefixes, prefix = grouped(keyed(shortlist.word_records, words["prefix"]))
    votes = np.maximum(sums(prefix, own, len(prefixes)).take(prefix) - own, 0).round(9)
    return {
        "mean": np.sqrt(sums(items, votes, size) / np.maximum(shortlist.lengths, 1)),
        "max": np.sqrt(maxima(items, votes, size)),
        "inverse_min": maxima(items, 1 / (1 + 20 * votes), size),
    }
