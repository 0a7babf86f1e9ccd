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
    grouped,
    lasts,
    maxima,
    relative,
    sums,
)
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.text.analysis import Analysis

_GRAM_BITS = 14


class _WordOccurrences(NamedTuple):
    """Where a text holds each of some words."""

    counts: Ints
    earliness: Floats
    """1 / √(its first position among the terms, from 1); 0 if it is absent."""
    sentences: Ints
    """A bit for each sentence. They share 32 bits, which only blurs those of a long text."""


def label_words(shortlist: Shortlist) -> Columns:
    """How much of each item's wording the text holds, and how rare and long that wording is.

    The first ten columns are means over its words, weighted by idf. An unseen word's idf is 1.
    """
    analysis, size = shortlist.query.analysis, shortlist.size
    items, words = shortlist.words
    idf = shortlist.retrieval.idf(words) / shortlist.query.model.idf_table.idf(np.ones(1, np.intp))
    total_idf = sums(items, idf, size)
    shares = idf / total_idf.take(items)
    stem, prefix = _occurrences(analysis, words, "stem"), _occurrences(analysis, words, "prefix")
    title = 1 / np.sqrt(analysis.title_terms + 0.5)
    tf_idf = np.log1p(stem.counts) * idf
    weight = sums(items, tf_idf, size)
    by_word: Columns = {
        "stem_in_text": stem.counts > 0,
        "stem_in_title": stem.earliness > title,
        "stem_earliness": stem.earliness,
        "stem_frequency": np.log1p(stem.counts),
        "prefix_in_text": prefix.counts > 0,
        "prefix_in_title": prefix.earliness > title,
        "prefix_frequency": np.log1p(prefix.counts),
        "in_compound": find(shortlist.retrieval.parts, words["stem"].astype(np.uint32))[1],
        **_shared_four_grams(analysis, words),
    }
    return {
        **{name: sums(items, shares * values, size) for name, values in by_word.items()},
        "last_word_tf_idf": sums(items, lasts(items) * tf_idf, size),
        "best_sentence": _best_sentence(items, shares, stem.sentences, size),
        "tf_idf": np.sqrt(weight),
        "relative_tf_idf": relative(weight),
        "max_idf": maxima(items, idf, size),
        "mean_idf": total_idf / np.maximum(shortlist.lengths, 1),
        "one_word": shortlist.lengths == 1,
        "two_words": shortlist.lengths == 2,
        "words": np.log1p(shortlist.lengths),
        "letters": np.log1p(sums(items, words["letters"], size)),
    }


def _occurrences(analysis: Analysis, words: Entries, field: str) -> _WordOccurrences:
    keys, key = grouped(analysis.terms[field])
    at, found = find(keys, words[field])
    at = np.where(found, at, len(keys))
    sentences = np.zeros(len(keys) + 1, np.int64)
    np.bitwise_or.at(sentences, key, 1 << (analysis.sentences.take(analysis.term_tokens) & 31))
    earliness = maxima(key, 1 / np.sqrt(np.arange(1.0, len(key) + 1)), len(keys) + 1)
    counts = np.bincount(key, minlength=len(keys) + 1)
    return _WordOccurrences(counts.take(at), earliness.take(at), sentences.take(at))


def _best_sentence(items: Ints, shares: Floats, sentences: Ints, size: int) -> Floats:
    """Return the largest share of each item's idf that one sentence holds."""
    bits: Flags = np.unpackbits(sentences.astype(np.uint32).view(np.uint8)).view(np.bool_)
    cells = bits.nonzero()[0]
    word, sentence = cells >> 5, cells & 31
    by_sentence = sums(sentence * size + items.take(word), shares.take(word), 32 * size)
    best: Floats = by_sentence.reshape(32, size).max(axis=0)
    return best


def _shared_four_grams(analysis: Analysis, words: Entries) -> Columns:
    """The share of each word's character 4-grams that the text has, and that the title has.

    This finds derived forms, and compounds that the text spells apart.
    """
    text, own = _four_grams(analysis.terms), _four_grams(words)
    where = np.zeros(1 << _GRAM_BITS, np.uint8)
    where[text] = 1
    where[text[:, : analysis.title_terms]] = 2
    where[0] = 0
    found = where.take(own)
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
    predicted = shortlist.retrieval.regression.take(shortlist.keyphrases)
    own = shortlist.padded(np.maximum(predicted, 0)).take(items)
    prefixes, prefix = grouped(words["prefix"])
    votes = np.maximum(sums(prefix, own, len(prefixes)).take(prefix) - own, 0).round(9)
    return {
        "mean": np.sqrt(sums(items, votes, size) / np.maximum(shortlist.lengths, 1)),
        "max": np.sqrt(maxima(items, votes, size)),
        "inverse_min": maxima(items, 1 / (1 + 20 * votes), size),
    }
