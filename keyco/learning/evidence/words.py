"""Evidence from the single words of each item, wherever the text holds them."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Flags, Floats, Ints, find, grouped, lasts, maxima, relative, sums
from keyco.learning.shortlist import Shortlist
from keyco.text.analysis import Analysis

_GRAM_BITS = 14


class Held(NamedTuple):
    """How a text holds each of some words."""

    counts: Ints
    earliness: Floats
    sentences: Ints
    """A bit for each sentence. They share 32 bits, which only blurs those of a long text."""


def label_words(shortlist: Shortlist) -> list[Floats]:
    """Their share, by idf, in the text, the title and the best sentence."""
    analysis, size = shortlist.query.analysis, shortlist.size
    items, words = shortlist.words
    idf = shortlist.findings.idf(words) / shortlist.query.model.weights.idf(np.ones(1, np.intp))
    total_idf = sums(items, idf, size)
    shares = idf / total_idf.take(items)
    stem, prefix = _held(analysis, words, "stem"), _held(analysis, words, "prefix")
    title = 1 / np.sqrt(analysis.title_terms + 0.5)
    in_compound = find(shortlist.findings.parts, words["stem"].astype(np.uint32))[1]
    tf_idf = np.log1p(stem.counts) * idf
    weight = sums(items, tf_idf, size)
    by_word = (
        *(stem.counts > 0, stem.earliness > title, stem.earliness, np.log1p(stem.counts)),
        *(prefix.counts > 0, prefix.earliness > title, np.log1p(prefix.counts)),
        in_compound,
        *_shared_letters(analysis, words),
    )
    last = lasts(items)
    return [
        *(sums(items, shares * values, size) for values in by_word),
        sums(items, last * tf_idf, size),
        _best_sentence(items, shares, stem.sentences, size),
        np.sqrt(weight),
        relative(weight),
        maxima(items, idf, size),
        total_idf / np.maximum(shortlist.lengths, 1),
        shortlist.lengths == 1,
        shortlist.lengths == 2,
        np.log1p(shortlist.lengths),
        np.log1p(sums(items, words["letters"], size)),
    ]


def _held(analysis: Analysis, words: Entries, field: str) -> Held:
    keys, key = grouped(analysis.terms[field])
    at, found = find(keys, words[field])
    at = np.where(found, at, len(keys))
    sentences = np.zeros(len(keys) + 1, np.int64)
    np.bitwise_or.at(sentences, key, 1 << (analysis.sentences.take(analysis.term_tokens) & 31))
    earliness = maxima(key, 1 / np.sqrt(np.arange(1.0, len(key) + 1)), len(keys) + 1)
    counts = np.bincount(key, minlength=len(keys) + 1)
    return Held(counts.take(at), earliness.take(at), sentences.take(at))


def _best_sentence(items: Ints, shares: Floats, sentences: Ints, size: int) -> Floats:
    bits: Flags = np.unpackbits(sentences.astype(np.uint32).view(np.uint8)).view(np.bool_)
    cells = bits.nonzero()[0]
    word, sentence = cells >> 5, cells & 31
    by_sentence = sums(sentence * size + items.take(word), shares.take(word), 32 * size)
    best: Floats = by_sentence.reshape(32, size).max(axis=0)
    return best


def _shared_letters(analysis: Analysis, words: Entries) -> list[Floats]:
    """The share of a word's runs of four letters that the text has, and that the title has.

    This finds derived forms, and compounds that the text spells apart.
    """
    text, own = _grams(analysis.terms), _grams(words)
    where = np.zeros(1 << _GRAM_BITS, np.uint8)
    where[text] = 1
    where[text[:, : analysis.title_terms]] = 2
    where[0] = 0
    found = where.take(own)
    counts = np.array([own > 0, found > 0, found > 1]).sum(axis=1, dtype=np.uint8)
    return list(counts[1:] / np.maximum(counts[0], 1))


def _grams(terms: Entries) -> Ints:
    """Return a column for each term, of hashed runs of four letters, then zeros."""
    width = terms.dtype["spelling"].itemsize
    spellings = terms["spelling"].tobytes() + bytes(width)
    runs = np.ndarray((width - 3, len(terms)), "<u4", spellings, strides=(1, width)).copy()
    runs[1:] *= runs[1:] >= 1 << 24
    hashes: Ints = runs * np.uint32(0x9E3779B1) >> 32 - _GRAM_BITS
    return hashes.astype(np.intp)


def voted_words(shortlist: Shortlist) -> list[Floats]:
    """The votes that other keyphrases with the same words have from the nearest records."""
    size, (items, words) = shortlist.size, shortlist.words
    predicted = shortlist.findings.regression.take(shortlist.keyphrases)
    own = shortlist.padded(np.maximum(predicted, 0)).take(items)
    prefixes, prefix = grouped(words["prefix"])
    votes = np.maximum(sums(prefix, own, len(prefixes)).take(prefix) - own, 0).round(9)
    return [
        np.sqrt(sums(items, votes, size) / np.maximum(shortlist.lengths, 1)),
        np.sqrt(maxima(items, votes, size)),
        maxima(items, 1 / (1 + 20 * votes), size),
    ]
