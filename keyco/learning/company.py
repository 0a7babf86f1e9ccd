"""Evidence for the second pass: how each leader of the first gets on with the others."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints, grouped
from keyco.learning.shortlist import Shortlist


class Ties(NamedTuple):
    """What links the items of a shortlist."""

    uses: Floats
    shared_records: Floats
    records: int
    word_items: Ints
    word_stems: Ints
    word_prefixes: Ints


def ties_of(shortlist: Shortlist) -> Ties:
    items, words = shortlist.words
    shared = shortlist.shared_records.astype(np.float32)
    return Ties(
        shortlist.uses,
        shared,
        shortlist.query.records,
        items,
        grouped(words["stem"])[1],
        grouped(words["prefix"])[1],
    )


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
    """Is a likely item the same as it, part of it, more than it, or akin to it?"""
    stems = _overlaps(ties.word_items, ties.word_stems, len(chances), leaders)
    prefixes = _overlaps(ties.word_items, ties.word_prefixes, len(chances), leaders)
    own = chances.take(leaders)
    others = own * ~np.eye(len(leaders), dtype=np.bool_)
    lengths = stems.diagonal()
    within, around = (stems == lengths[:, None]) & (stems > 0), (stems == lengths) & (stems > 0)
    kinds = within & around, within & ~around, around & ~within, (stems > 0) & ~within & ~around
    return [
        *((kind * others).max(axis=1, initial=0) for kind in kinds),
        *((kind * others).sum(axis=1) for kind in kinds[1:]),
        (prefixes * others).sum(axis=1) / np.maximum(lengths, 1),
    ]


def _overlaps(items: Ints, words: Ints, size: int, leaders: Ints) -> Floats:
    """Return how many words each two leaders share."""
    holds = np.zeros((size, words.max(initial=0) + 1), np.bool_)
    holds[items, words] = True
    rows = holds[leaders].astype(np.float32)
    return rows @ rows.T
