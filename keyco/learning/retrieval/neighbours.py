"""The k nearest indexed records to a text, by the cosine of their tf-idf vectors."""

from dataclasses import dataclass

import numpy as np

from keyco.arrays import Entries, Floats, Ints, best, firsts, sums
from keyco.learning.index.idf import NgramCounts
from keyco.learning.query import Query

NEIGHBOURS = 48
RIDGE = 0.4
QUERY_NGRAMS = 128
POSTINGS = 6_000
"""What a search may read: it takes n-grams by weight³ / df."""
_SIZES = 25_000, 50_000, 100_000
"""Past the first, a search reads a constant share of a domain. Past the last, it reads no more."""
_MORE_POSTINGS, _MORE_NEIGHBOURS = (1, 2, 4), (1, 2, 2)


@dataclass(frozen=True, eq=False)
class Neighbours:
    rows: Ints
    """The nearest records, nearest first."""
    cosines: Floats
    coefficients: Floats
    """Their weights in a kernel ridge regression, which discounts those that repeat each other."""
    voters: Ints
    """With `votes`: each keyphrase of each neighbour, and the neighbour's position."""
    votes: Ints


@dataclass(frozen=True, eq=False)
class MatchedPostings:
    """The postings that a search read. The last three arrays have an entry for each."""

    vector: Entries
    used: Entries
    """The part of the text's vector that was searched for."""
    df: Ints
    """How many records have each of those n-grams."""
    ngrams: Ints
    """Positions in `used`."""
    rows: Ints
    products: Floats
    """The n-gram's weight in the text, times its weight in the record."""


def search(query: Query, text: NgramCounts, df: Ints) -> MatchedPostings:
    """Read the postings of the text's heaviest and rarest n-grams, up to the budget."""
    records = query.model.records
    vector = query.model.idf_table.vector(text, df, QUERY_NGRAMS)
    costs = df.take(text.keys.searchsorted(vector["key"]))
    order = (costs / (vector["weight"] * np.square(vector["weight"]))).argsort(kind="stable")
    used = vector.take(
        order[costs.take(order).cumsum() <= _scaled(query, POSTINGS, _MORE_POSTINGS)]
    )
    ngrams, entries = records.by_ngram.find(used["key"])
    rows = entries["row"].astype(np.intp)
    products = used["weight"].astype(float).take(ngrams) * entries["weight"].astype(np.float32)
    counted = records.present.values.take(rows)
    if len(query.left_out):
        counted &= rows != query.left_out[0]
    if not counted.all():
        ngrams, rows, products = ngrams[counted], rows[counted], products[counted]
    return MatchedPostings(
        vector, used, np.bincount(ngrams, minlength=len(used)), ngrams, rows, products
    )


def nearest(query: Query, postings: MatchedPostings) -> Neighbours:
    """Take the records with the highest partial products, and solve (K + RIDGE·I)·c = cosines."""
    records = query.model.records
    estimates = sums(postings.rows, postings.products, len(records.present))
    rows = best(estimates, _scaled(query, NEIGHBOURS, _MORE_NEIGHBOURS), records.identities.values)
    kernel = _cosines(*records.vectors.gather(rows), len(rows), postings.vector)
    order = (-kernel[-1, :-1]).argsort(kind="stable")
    cosines, between = kernel[-1, :-1], kernel[:-1, :-1]
    np.fill_diagonal(between, 1 + RIDGE)
    coefficients = np.linalg.solve(between, cosines)
    rows = rows[order]
    voters, votes = records.keyphrases.gather(rows)
    return Neighbours(rows, cosines[order], coefficients[order], voters, votes)


def _scaled(query: Query, usual: int, factors: tuple[int, ...]) -> int:
    """Go by the domain's size at its last training, so that no review changes the budget."""
    return int(usual * np.interp(query.model.idf_table.records, _SIZES, factors))


def _cosines(segments: Ints, ngrams: Entries, count: int, text: Entries) -> Floats:
    """Return the cosines between `count` vectors and, last, the text's. The diagonal is not set.

    Only the n-grams that two of them share get a column, which makes a dense product small.
    """
    segments = np.append(segments, np.full(len(text), count))
    keys = np.concatenate([ngrams["key"], text["key"]]).astype(np.int64)
    weights = np.concatenate([ngrams["weight"], text["weight"]])
    # Sorting positions along with their keys is several times faster than `argsort`.
    packed = np.sort(keys << 24 | np.arange(len(keys)))
    opens = np.append(firsts(packed >> 24), True)
    shared = (~(opens[:-1] & opens[1:])).nonzero()[0]
    positions, columns = packed.take(shared) & 0xFFFFFF, opens.take(shared).cumsum()
    matrix = np.zeros((columns.max(initial=0) + 1, count + 1), np.float32)
    matrix.put(columns * (count + 1) + segments.take(positions), weights.take(positions))
    return matrix.T @ matrix
