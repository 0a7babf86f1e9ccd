"""Evidence for the second pass: how each leader of the first gets on with the others."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints, grouped, maxima, sums
from keyco.learning.shortlist import Shortlist


class Ties(NamedTuple):
    """What links the items of a shortlist."""

    uses: Floats
    shared_records: Floats
    records: int
    word_items: Ints
    word_stems: Ints


def ties_of(shortlist: Shortlist) -> Ties:
    items, words = shortlist.words
    shared = shortlist.shared_records.astype(np.float32)
    return Ties(shortlist.uses, shared, shortlist.query.records, items, words["stem"].copy())


def company(ties: Ties, chances: Floats, leaders: Ints) -> Floats:
    """Return a row of evidence for each leader, given every item's first-pass probability."""
    own = chances.take(leaders)
    rows = [
        np.log(own / (1 - own + 1e-6) + 1e-6),
        own,
        np.log1p(np.arange(len(leaders))),
        np.full(len(leaders), np.log(chances.sum() + 0.1)),
        *_shared_records(ties, chances, leaders),
        *_shared_words(ties, chances, leaders),
    ]
    return np.array(rows, np.float32).T


def _shared_records(ties: Ties, chances: Floats, leaders: Ints) -> list[Floats]:
    """Do the likely keyphrases bring it along, more or less than chance would?"""
    count = len(ties.shared_records)
    shared = np.zeros((len(leaders), count), np.float32)
    shared[leaders < count] = ties.shared_records[leaders[leaders < count]]
    others = chances[:count] * (leaders[:, None] != np.arange(count))
    uses, own_uses = ties.uses[:count], ties.uses.take(leaders)[:, None]
    brought = shared / (uses + 1) * others
    expected = own_uses * uses / (ties.records + 1)
    return [
        np.sqrt(brought.sum(axis=1)),
        brought.max(axis=1, initial=0),
        np.sqrt((shared / (own_uses + 1) * others).sum(axis=1)),
        (np.log((shared + 0.5) / (expected + 0.5)) * others).sum(axis=1),
    ]


def _shared_words(ties: Ties, chances: Floats, leaders: Ints) -> list[Floats]:
    """Is a likely item the same as it, more than it, part of it, or overlapping it?"""
    places = np.full(len(chances), -1)
    places[leaders] = np.arange(len(leaders))
    places = places.take(ties.word_items)
    stems, stem = grouped(ties.word_stems[places >= 0])
    holds = np.zeros((len(leaders), len(stems)), np.float32)
    holds[places[places >= 0], stem] = 1
    shared = holds @ holds.T
    lengths = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    one, other = shared.nonzero()
    shared = shared[one, other]
    kinds = 2 * (shared < lengths.take(one)) + (shared < lengths.take(other))
    cells, others = kinds * len(leaders) + one, chances.take(leaders).take(other)
    return [
        *maxima(cells, others, 4 * len(leaders)).reshape(4, -1),
        *sums(cells, others, 4 * len(leaders)).reshape(4, -1)[1:],
    ]
