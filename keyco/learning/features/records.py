"""Features from the indexed records that share n-grams with the text."""

import numpy as np

from keyco.arrays import (
    Columns,
    Floats,
    Ints,
    Numbering,
    distinct,
    find,
    keyed,
    maxima,
    relative,
    sums,
)
from keyco.learning.features.scales import inverse_root_rank
from keyco.learning.retrieval.neighbours import QUERY_NGRAMS
from keyco.learning.retrieval.shortlist import Shortlist

_CLOSEST = 10


class _NeighbourVotes:
    """Turns a value for each neighbour into a column, by the neighbour's keyphrases."""

    def __init__(self, shortlist: Shortlist) -> None:
        neighbours, hits = shortlist.retrieval.neighbour_votes
        items = shortlist.items_of(hits)
        listed = items < shortlist.size
        self._neighbours = neighbours[listed]
        self._items = items[listed]
        self._size = shortlist.size
        self._neighbour_records = shortlist.retrieval.similar.neighbour_records
        self._item_records, self._count = shortlist.records, len(shortlist.batch)

    def total(self, values: Floats) -> Floats:
        """Return the sum over the neighbours that carry each item."""
        return sums(self._items, values.take(self._neighbours), self._size)

    def largest(self, values: Floats) -> Floats:
        return maxima(self._items, values.take(self._neighbours), self._size)

    def share(self, values: Floats, smoothing: float) -> Floats:
        """Return `total`, divided by `smoothing` and the sum over all the record's neighbours."""
        every = sums(self._neighbour_records, values, self._count) + smoothing
        return self.total(values) / every.take(self._item_records)

    def largest_of_all(self, values: Floats) -> Floats:
        """Return the largest over all the record's neighbours, for each of its items."""
        return maxima(self._neighbour_records, values, self._count).take(self._item_records)


def neighbours(shortlist: Shortlist) -> Columns:
    """k nearest neighbours: each votes for its keyphrases, with its squared cosine to the text."""
    similar, votes = shortlist.retrieval.similar, _NeighbourVotes(shortlist)
    cosines = similar.neighbours.cosines
    shares, voters = votes.share(cosines**2, 1e-6), votes.total(np.ones_like(cosines))
    closest = cosines**2 * (similar.neighbour_ranks < _CLOSEST)
    return {
        "vote_share": np.sqrt(shares),
        "relative_votes": relative(shares, shortlist.records),
        "vote_share_of_closest": np.sqrt(votes.share(closest, 1e-6)),
        "best_voter_cosine": np.sqrt(votes.largest(cosines)),
        "voters": np.log1p(voters),
        "voters_per_use": voters / (shortlist.uses + 1),
        "nearest_cosine": np.sqrt(votes.largest_of_all(cosines)),
    }


def title_votes(shortlist: Shortlist) -> Columns:
    """The same neighbours vote by their titles alone, since a series may share one abstract.

    The cosine of two titles is the number of stems that they share, over √(m·n).
    """
    similar, analysis = shortlist.retrieval.similar, shortlist.batch.analysis
    records, count = similar.neighbour_records, len(similar.neighbour_records)
    own = _stem_sets(analysis.texts[analysis.in_title], analysis.stems[analysis.in_title])
    others = _stem_sets(*shortlist.batch.model.records.titles(similar.neighbours.rows))
    shared = sums(others >> 32, find(own, keyed(records.take(others >> 32), others))[1], count)
    lengths = np.bincount(own >> 32, minlength=len(analysis)).take(records)
    lengths *= np.bincount(others >> 32, minlength=count)
    cosines, votes = shared / np.sqrt(np.maximum(lengths, 1)), _NeighbourVotes(shortlist)
    return {
        "best_cosine": votes.largest(cosines),
        "vote_share": np.sqrt(votes.share(np.square(cosines**2), 0.1)),
        "nearest_cosine": votes.largest_of_all(cosines),
    }


def _stem_sets(texts: Ints, stems: Ints) -> Ints:
    return distinct(keyed(texts, stems)[stems > 0])


def regression(shortlist: Shortlist) -> Columns:
    """What a kernel ridge regression on the nearest records predicts for each keyphrase."""
    predicted = shortlist.padded(shortlist.retrieval.regression.take(shortlist.hits))
    return {"prediction": predicted, "signed_root": np.sign(predicted) * np.sqrt(np.abs(predicted))}


def classifiers(shortlist: Shortlist) -> Columns:
    """What a ridge regression over all records predicts, for the keyphrases that have one."""
    has_one, predicted = shortlist.retrieval.classified(shortlist.hits)
    predicted = shortlist.padded(predicted)
    return {
        "is_classified": shortlist.padded(has_one),
        "prediction": predicted,
        "signed_root": np.sign(predicted) * np.sqrt(np.abs(predicted)),
    }


def centroids(shortlist: Shortlist) -> Columns:
    """The text's similarity to all of a keyphrase's records, and its n-grams' association."""
    retrieval, hits, uses = shortlist.retrieval, shortlist.hits, shortlist.uses
    products = shortlist.padded(retrieval.centroid_products.take(hits))
    cosine = shortlist.padded(retrieval.centroid_cosines(hits))
    cohesion = shortlist.padded(shortlist.batch.model.centroids.cohesion(shortlist.keyphrases))
    association = shortlist.padded(retrieval.association.take(hits))
    return {
        "mean_record_cosine": np.sqrt(products / (uses + 1)),
        "cosine": np.sqrt(cosine),
        "relative_cosine": relative(cosine, shortlist.records),
        "cosine_rank": inverse_root_rank(cosine, shortlist.records),
        "cohesion": np.sqrt(cohesion * (1 - 1 / (uses * (uses - 1) + 1))),
        "association": np.sqrt(association),
        "relative_association": relative(association, shortlist.records),
        **_by_rare_ngram(shortlist),
    }


def _by_rare_ngram(shortlist: Shortlist) -> Columns:
    """max P(k | g) and √(Σ w(g)·P(k | g)·P(g | k)), over the text's rare n-grams g of weight w.

    Each probability is a share of records, with 2 added to its denominator.
    """
    similar, size = shortlist.retrieval.similar, shortlist.size
    postings, hits = shortlist.retrieval.votes_of(similar.rare_records, similar.rare.rows)
    items = shortlist.items_of(hits)
    listed = (items < size).nonzero()[0]
    items, postings = items.take(listed), postings.take(listed)
    cells = items * QUERY_NGRAMS + similar.rare.ngrams.take(postings)
    pairs = Numbering(size * QUERY_NGRAMS, cells)
    together = np.bincount(pair := pairs[cells]).take(pair)
    shares = together / (similar.rare.df.take(postings) + 2)
    # Each of a pair's records adds its part of P(g | k).
    mutual = sums(items, similar.rare.weights.take(postings) * shares, size) / (shortlist.uses + 2)
    return {
        "best_ngram_association": maxima(items, shares, size),
        "mutual_association": np.sqrt(mutual),
    }
