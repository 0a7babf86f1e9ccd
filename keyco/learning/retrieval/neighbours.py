"""The indexed records that are most like each text, by the cosine of their tf-idf vectors."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from keyco.arrays import (
    Floats,
    Ints,
    Numbering,
    best,
    firsts,
    highest,
    places_within,
    ranked,
    segment_ids,
    sums,
)
from keyco.learning.batch import Batch
from keyco.learning.index.idf import Vectors, count_ngrams
from keyco.learning.index.records import WEIGHT_UNIT, RecordIndex
from keyco.learning.model import DomainModel

NEIGHBOURS = 48
VOTERS = 400
RARE = 25
"""The most records that a *rare* n-gram has."""
RIDGE = 0.4
QUERY_NGRAMS = 128
POSTINGS = 6_000
"""What a search may read: it takes n-grams by weight³ / df."""
_SIZES = 25_000, 50_000, 100_000
"""Past the first, a search reads a constant share of a domain. Past the last, it reads no more."""
_MORE_POSTINGS, _MORE_NEIGHBOURS = (1, 2, 4), (1, 1.34, 1.34)


class Voters(NamedTuple):
    """The rows with the highest products with a text, over the n-grams that were searched for."""

    rows: Ints
    products: Floats
    associations: Floats
    """Σ w(g)² / (n(g) + 2), over the n-grams g that it shares with the text; n counts records."""


class RarePostings(NamedTuple):
    """The records of each of a text's rare n-grams, n-gram by n-gram."""

    ngrams: Ints
    """Numbered within the text, below `QUERY_NGRAMS`."""
    rows: Ints
    weights: Floats
    """The n-gram's in the text."""
    df: Ints


class Neighbours(NamedTuple):
    """The first of the voters, nearest first."""

    rows: Ints
    cosines: Floats
    coefficients: Floats
    """Their weights in a kernel ridge regression, which discounts those that repeat each other."""


class SimilarRecords:
    """What was found for a batch's records, record by record, and whose each entry is.

    With `fitting`, the texts are among those in the idf table, and are taken out of its counts.
    """

    def __init__(self, batch: Batch, *, fitting: bool) -> None:
        model, ngrams = batch.model, count_ngrams(batch.analysis)
        df = np.maximum(model.idf_table.document_frequencies(ngrams.keys) - fitting, 1)
        self.vectors = vectors = model.idf_table.vectors(ngrams, df, QUERY_NGRAMS)
        searched = _within_budget(vectors, _scaled(model, POSTINGS, _MORE_POSTINGS))
        count = _scaled(model, NEIGHBOURS, _MORE_NEIGHBOURS)
        # One text at a time, since its postings alone fill the processor's cache.
        found = [_search(model.records, *text) for text in _each_text(searched, len(batch))]
        voters, rare = zip(*found, strict=True)
        neighbours = [
            _nearest(model.records, own, count, *text)
            for own, text in zip(voters, _each_text(vectors, len(batch)), strict=True)
        ]
        self.voter_records, self.voters = _joined(voters)
        self.rare_records, self.rare = _joined(rare)
        self.neighbour_records, self.neighbours = _joined(neighbours)
        self.neighbour_ranks = places_within(self.neighbour_records)


_Found = TypeVar("_Found", Voters, RarePostings, Neighbours)


def _joined(found: Sequence[_Found]) -> tuple[Ints, _Found]:
    records = segment_ids(np.array([len(each.rows) for each in found]))
    return records, type(found[0])(*map(np.concatenate, zip(*found, strict=True)))


def _scaled(model: DomainModel, usual: int, factors: tuple[float, ...]) -> int:
    """Go by the domain's size at its last training, so that no review changes the budget."""
    return int(usual * np.interp(model.idf_table.records, _SIZES, factors))


def _within_budget(vectors: Vectors, budget: int) -> Vectors:
    """Keep each text's heaviest and rarest n-grams, until their postings are too many."""
    order, ranks = ranked(vectors.texts, vectors.weights**3 / vectors.df)
    totals = np.append(0, vectors.df.take(order).cumsum())
    kept = order[totals[1:] - totals.take(np.arange(len(order)) - ranks) <= budget]
    return Vectors._make(each.take(kept) for each in vectors)


def _each_text(vectors: Vectors, count: int) -> list[tuple[Ints, Floats]]:
    bounds = pairwise(vectors.texts.searchsorted(range(count + 1)).tolist())
    return [(vectors.keys[first:after], vectors.weights[first:after]) for first, after in bounds]


def _search(records: RecordIndex, keys: Ints, weights: Floats) -> tuple[Voters, RarePostings]:
    ngrams, postings = records.by_ngram.find(keys)
    rows = postings["row"].astype(np.intp)
    present = records.present.values.take(rows)
    if not present.all():
        ngrams, postings, rows = ngrams[present], postings[present], rows[present]
    found = Numbering(len(records.present), rows)
    places, df = found[rows], np.bincount(ngrams, minlength=len(keys))
    products = sums(places, (weights / WEIGHT_UNIT).take(ngrams) * postings["weight"], 0)
    associations = sums(places, (weights * weights / (df + 2)).take(ngrams), 0)
    chosen = highest(products.astype(np.float32), VOTERS)
    rare = (df <= RARE).take(ngrams).nonzero()[0]
    ngrams = ngrams.take(rare)
    return (
        Voters(found.keys.take(chosen), products.take(chosen), associations.take(chosen)),
        RarePostings(ngrams, rows.take(rare), weights.take(ngrams), df.take(ngrams)),
    )


def _nearest(
    records: RecordIndex, voters: Voters, count: int, keys: Ints, weights: Floats
) -> Neighbours:
    """Take the voters with the highest products, and solve (K + RIDGE·I)·c = cosines."""
    identities = records.identities.values.take(voters.rows)
    rows = voters.rows.take(best(voters.products.astype(np.float32), count, identities))
    kernel = _cosines(records, rows, keys, weights)
    cosines, between = kernel[-1, :-1], kernel[:-1, :-1]
    np.fill_diagonal(between, 1 + RIDGE)
    coefficients = np.linalg.solve(between, cosines)
    order = (-cosines).argsort(kind="stable")
    return Neighbours(rows.take(order), cosines.take(order), coefficients.take(order))


def _cosines(records: RecordIndex, rows: Ints, text_keys: Ints, text_weights: Floats) -> Floats:
    """Return the cosines between the rows' vectors and, last, the text's. The diagonal is not set.

    Only the n-grams that two of them share get a column, which makes a dense product small.
    """
    (segments, keys, weights), size = records.vectors(rows), len(rows) + 1
    # Key, segment and weight share an integer, so that one sort groups them.
    own = text_keys.astype(np.int64) << 24 | len(rows) << 16
    own |= (text_weights * WEIGHT_UNIT).round().astype(np.int64)
    packed = np.concatenate([keys.astype(np.int64) << 24 | segments << 16 | weights, own])
    packed.sort()
    opens = np.append(firsts(packed >> 24), True)
    shared = (~(opens[:-1] & opens[1:])).nonzero()[0]
    packed, columns = packed.take(shared), opens.take(shared).cumsum()
    matrix = np.zeros((columns.max(initial=0) + 1, size), np.float32)
    matrix.put(columns * size + (packed >> 16 & 0xFF), (packed & WEIGHT_UNIT) / WEIGHT_UNIT)
    return matrix.T @ matrix
