"""Re-ranking features: how each of the first pass's top k relates to the other items."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Columns, Floats, Ints, grouped, maxima, sums


class Cooccurrence(NamedTuple):
    """The records and the words that a shortlist's items share."""

    uses: Floats
    """How many records carry each item; shape (items,)."""
    shared_records: Floats
    """How many carry both of two; shape (keyphrases, keyphrases), with zeros on the diagonal."""
    records: int
    word_items: Ints
    """With `word_stems`: the item and the stem of each of the items' words."""
    word_stems: Ints


def reranking(cooccurrence: Cooccurrence, probabilities: Floats, top: Ints) -> Columns:
    """Return columns of shape (k,) for the `top` items, given all the first-pass probabilities."""
    own = probabilities.take(top)
    return {
        "logit": np.log(own / (1 - own + 1e-6) + 1e-6),
        "probability": own,
        "rank": np.log1p(np.arange(len(top))),
        "expected_keyphrases": np.full(len(top), np.log(probabilities.sum() + 0.1)),
        **_shared_records(cooccurrence, probabilities, top),
        **_shared_words(cooccurrence, probabilities, top),
    }


def _shared_records(cooccurrence: Cooccurrence, probabilities: Floats, top: Ints) -> Columns:
    """P(it | other), P(other | it) and their pointwise mutual information, all smoothed.

    Each is weighted by the other keyphrase's probability, and summed over the others.
    """
    count = len(cooccurrence.shared_records)
    shared = np.zeros((len(top), count), np.float32)
    shared[top < count] = cooccurrence.shared_records[top[top < count]]
    others = probabilities[:count] * (top[:, None] != np.arange(count))
    uses, own_uses = cooccurrence.uses[:count], cooccurrence.uses.take(top)[:, None]
    given_other = shared / (uses + 1) * others
    expected = own_uses * uses / (cooccurrence.records + 1)
    return {
        "given_others": np.sqrt(given_other.sum(axis=1)),
        "given_best_other": given_other.max(axis=1, initial=0),
        "others_given_it": np.sqrt((shared / (own_uses + 1) * others).sum(axis=1)),
        "mutual_information": (np.log((shared + 0.5) / (expected + 0.5)) * others).sum(axis=1),
    }


def _shared_words(cooccurrence: Cooccurrence, probabilities: Floats, top: Ints) -> Columns:
    """The highest and the total probability of the top items that share stems with each.

    They are taken apart by whether their set of stems equals, contains, lies in or overlaps its.
    """
    places = np.full(len(probabilities), -1)
    places[top] = np.arange(len(top))
    places = places.take(cooccurrence.word_items)
    stems, stem = grouped(cooccurrence.word_stems[places >= 0])
    incidence = np.zeros((len(top), len(stems)), np.float32)
    incidence[places[places >= 0], stem] = 1
    shared = incidence @ incidence.T
    lengths = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    one, other = shared.nonzero()
    shared = shared[one, other]
    relations = 2 * (shared < lengths.take(one)) + (shared < lengths.take(other))
    cells, others = relations * len(top) + one, probabilities.take(top).take(other)
    highest = maxima(cells, others, 4 * len(top)).reshape(4, -1)
    total = sums(cells, others, 4 * len(top)).reshape(4, -1)
    return {
        "max_equal": highest[0],
        "max_superset": highest[1],
        "max_subset": highest[2],
        "max_overlapping": highest[3],
        "sum_supersets": total[1],
        "sum_subsets": total[2],
        "sum_overlapping": total[3],
    }
