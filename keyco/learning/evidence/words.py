"""Evidence from the single words of each item, wherever the text holds them."""

import numpy as np

from keyco.arrays import Floats, find, firsts, grouped, look_up, maxima, sums
from keyco.learning.evidence.scales import standing
from keyco.learning.shortlist import Shortlist


def label_words(shortlist: Shortlist) -> list[Floats]:
    """Their share, by idf, in the text, the title and the best sentence."""
    analysis, size = shortlist.query.analysis, shortlist.size
    items, words = shortlist.words
    idf = shortlist.sources.idf(words["stem"])
    total_idf = sums(items, idf, size)
    shares = idf / total_idf.take(items)
    top_idf = float(shortlist.query.model.weights.idf(np.ones(1, np.intp))[0])

    stems, stem = grouped(analysis.terms["stem"])
    at, held = find(stems, words["stem"])
    counts = np.bincount(stem).take(at) * held
    earliness = maxima(stem, 1 / np.sqrt(np.arange(len(stem)) + 1.0), len(stems)).take(at) * held
    in_title = earliness > 1 / np.sqrt(analysis.title_terms + 0.5)
    prefixes, prefix = grouped(analysis.terms["prefix"])
    prefix_counts = look_up(prefixes, np.bincount(prefix), words["prefix"])
    prefix_in_title = find(
        np.sort(analysis.terms["prefix"][: analysis.title_terms]), words["prefix"]
    )[1]
    in_compound = find(shortlist.sources.parts, words["stem"].astype(np.uint32))[1]
    suffix_held = find(np.sort(analysis.terms["suffix"]), words["suffix"])[1]
    somehow = held | in_compound | (prefix_counts > 0)
    tf_idf = np.log1p(counts) * idf / top_idf
    last = np.append(firsts(items)[1:], True)[: len(items)]

    # Sentences share 32 bits, which only blurs the best sentence of a long text.
    bits = np.zeros(len(stems), np.uint32)
    sentences = analysis.sentences.take(analysis.term_tokens)
    np.bitwise_or.at(bits, stem, (1 << sentences % 32).astype(np.uint32))
    in_sentence = np.unpackbits((bits.take(at) * held).view(np.uint8)).reshape(-1, 32)
    word, sentence = in_sentence.view(np.bool_).nonzero()
    by_sentence = sums(sentence * size + items.take(word), shares.take(word), 32 * size)

    lengths = np.bincount(items, minlength=size)
    weight = sums(items, tf_idf, size)
    rates = held, in_title, prefix_counts > 0, prefix_in_title, in_compound, suffix_held, somehow
    return [
        *(sums(items, shares * rate, size) for rate in (*rates, earliness, np.log1p(counts))),
        sums(items, shares * np.log1p(prefix_counts), size),
        sums(items, last & held, size),
        sums(items, last * tf_idf, size),
        sums(items, ~somehow, size),
        by_sentence.reshape(32, size).max(axis=0),
        np.sqrt(weight),
        *standing(weight),
        maxima(items, tf_idf, size),
        maxima(items, idf / top_idf, size),
        total_idf / np.maximum(lengths, 1) / top_idf,
        lengths == 1,
        lengths == 2,
        np.log1p(lengths),
        np.log1p(sums(items, words["letters"], size)),
    ]
