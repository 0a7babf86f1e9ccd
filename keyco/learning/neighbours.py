"""The indexed records that resemble a text, and what each says for its keyphrases."""

from dataclasses import dataclass

import numpy as np

from keyco.arrays import Entries, Floats, Ints, best, firsts, sums
from keyco.learning.query import Query
from keyco.learning.weights import Counts

NEIGHBOURS = 48
RIDGE = 0.4
QUERY_FEATURES = 128
MAX_POSTINGS = 6_000
"""What a search may read, however large the domain: it uses the features that tell most."""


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
class Search:
    """Every record that shares a telling feature with the text: one entry for each such pair."""

    vector: Entries
    used: Entries
    """The part of the text's vector that was searched for."""
    holders: Ints
    """How many records have each of those features."""
    features: Ints
    rows: Ints
    products: Floats


def search(query: Query, text: Counts, holders: Ints) -> Search:
    records = query.model.records
    vector = query.model.weights.vector(text, holders, QUERY_FEATURES)
    costs = holders.take(text.keys.searchsorted(vector["key"]))
    worth = (costs / (vector["weight"] * np.square(vector["weight"]))).argsort(kind="stable")
    used = vector.take(worth[costs.take(worth).cumsum() <= MAX_POSTINGS])
    features, postings = records.by_feature.find(used["key"])
    rows = postings["row"].astype(np.intp)
    products = used["weight"].astype(float).take(features) * postings["weight"].astype(np.float32)
    counted = records.present.values.take(rows)
    if len(query.left_out):
        counted &= rows != query.left_out[0]
    if not counted.all():
        features, rows, products = features[counted], rows[counted], products[counted]
    return Search(
        vector, used, np.bincount(features, minlength=len(used)), features, rows, products
    )


def nearest(query: Query, found: Search) -> Neighbours:
    records = query.model.records
    estimates = sums(found.rows, found.products, len(records.present))
    rows = best(estimates, NEIGHBOURS, records.identities.values)
    kernel = _cosines(*records.vectors.gather(rows), len(rows), found.vector)
    order = (-kernel[-1, :-1]).argsort(kind="stable")
    cosines, between = kernel[-1, :-1], kernel[:-1, :-1]
    np.fill_diagonal(between, 1 + RIDGE)
    coefficients = np.linalg.solve(between, cosines)
    rows = rows[order]
    voters, votes = records.keyphrases.gather(rows)
    return Neighbours(rows, cosines[order], coefficients[order], voters, votes)


def _cosines(owners: Ints, features: Entries, count: int, text: Entries) -> Floats:
    """Return the cosines between `count` vectors and, last, the text's. The diagonal is not set.

    Only the features that two of them share get a column, which makes a dense product small.
    """
    owners = np.append(owners, np.full(len(text), count))
    keys = np.concatenate([features["key"], text["key"]]).astype(np.int64)
    weights = np.concatenate([features["weight"], text["weight"]])
    # Sorting positions along with their keys is several times faster than `argsort`.
    packed = np.sort(keys << 24 | np.arange(len(keys)))
    opens = np.append(firsts(packed >> 24), True)
    shared = (~(opens[:-1] & opens[1:])).nonzero()[0]
    positions, columns = packed.take(shared) & 0xFFFFFF, opens.take(shared).cumsum()
    matrix = np.zeros((columns.max(initial=0) + 1, count + 1), np.float32)
    matrix.put(columns * (count + 1) + owners.take(positions), weights.take(positions))
    return matrix.T @ matrix
