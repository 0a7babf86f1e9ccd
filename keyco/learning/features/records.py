"""Features from the indexed records that share n-grams with the text."""

import numpy as np

from keyco.arrays import Columns, distinct, find, maxima, relative, sums
from keyco.learning.features.scales import inverse_root_rank
from keyco.learning.retrieval.shortlist import Shortlist

_CLOSEST = 10


def neighbours(shortlist: Shortlist) -> Columns:
    """k nearest neighbours: each votes for its keyphrases, with its squared cosine to the text."""
    near, size = shortlist.retrieval.neighbours, shortlist.size
    items, cosines = shortlist.positions.take(near.votes), near.cosines.take(near.voters)
    squares = near.cosines**2
    votes = sums(items, cosines**2, size + 1)[:size] / (squares.sum() + 1e-6)
    close = sums(items, cosines**2 * (near.voters < _CLOSEST), size + 1)[:size]
    voters = np.bincount(items, minlength=size + 1)[:size]
    return {
        "vote_share": np.sqrt(votes),
        "relative_votes": relative(votes),
        "vote_share_of_closest": np.sqrt(close / (squares[:_CLOSEST].sum() + 1e-6)),
        "best_voter_cosine": np.sqrt(maxima(items, cosines, size + 1)[:size]),
        "voters": np.log1p(voters),
        "voters_per_use": voters / (shortlist.uses + 1),
        "nearest_cosine": np.full(size, np.sqrt(near.cosines.max(initial=0))),
    }


def title_votes(shortlist: Shortlist) -> Columns:
    """The same neighbours vote by their titles alone, since a series may share one abstract.

    The cosine of two titles is the number of stems that they share, over √(m·n).
    """
    near, size, query = shortlist.retrieval.neighbours, shortlist.size, shortlist.query
    title = query.analysis.terms["stem"][: query.analysis.title_terms].astype(np.uint32)
    own = distinct(title[title > 0])
    rows, stems = query.model.records.titles(near.rows)
    pairs = distinct((rows << 32 | stems)[stems > 0])
    shared = sums(pairs >> 32, find(own, pairs.astype(np.uint32))[1], len(near.rows))
    lengths = np.bincount(pairs >> 32, minlength=len(near.rows))
    titles = shared / np.sqrt(np.maximum(lengths * len(own), 1))
    items, cosines = shortlist.positions.take(near.votes), titles.take(near.voters)
    return {
        "best_cosine": maxima(items, cosines, size + 1)[:size],
        "vote_share": np.sqrt(sums(items, cosines**4, size + 1)[:size] / ((titles**4).sum() + 0.1)),
        "nearest_cosine": np.full(size, titles.max(initial=0)),
    }


def regression(shortlist: Shortlist) -> Columns:
    """What a kernel ridge regression on the nearest records predicts for each keyphrase."""
    predicted = shortlist.padded(shortlist.retrieval.regression.take(shortlist.keyphrases))
    return {"prediction": predicted, "signed_root": np.sign(predicted) * np.sqrt(np.abs(predicted))}


def classifiers(shortlist: Shortlist) -> Columns:
    """What a ridge regression over all records predicts, for the keyphrases that have one."""
    keyphrases, _ = shortlist.query.classified
    predicted = shortlist.padded(shortlist.retrieval.classified.take(shortlist.keyphrases))
    is_classified = np.zeros(shortlist.size + 1, np.bool_)
    is_classified[shortlist.positions.take(keyphrases)] = True
    return {
        "is_classified": is_classified[:-1],
        "prediction": predicted,
        "signed_root": np.sign(predicted) * np.sqrt(np.abs(predicted)),
    }


def centroids(shortlist: Shortlist) -> Columns:
    """The text's similarity to all of a keyphrase's records, and its n-grams' association."""
    retrieval, keyphrases, uses = shortlist.retrieval, shortlist.keyphrases, shortlist.uses
    products = shortlist.padded(retrieval.centroid_products.take(keyphrases))
    squares = shortlist.padded(retrieval.squared_norms.take(keyphrases))
    cosine = shortlist.padded(retrieval.centroid_cosines(keyphrases))
    association = shortlist.padded(retrieval.association.take(keyphrases))
    return {
        "mean_record_cosine": np.sqrt(products / (uses + 1)),
        "cosine": np.sqrt(cosine),
        "relative_cosine": relative(cosine),
        "cosine_rank": inverse_root_rank(cosine),
        # |Σ x|² − n is the sum of the cosines between its n records, over the n·(n − 1) pairs.
        "cohesion": np.sqrt(np.maximum(squares - uses, 0) / (uses * (uses - 1) + 1)),
        "association": np.sqrt(association),
        "relative_association": relative(association),
        **_by_ngram(shortlist),
    }


def _by_ngram(shortlist: Shortlist) -> Columns:
    """max P(k | g) and √(Σ w(g)·P(k | g)·P(g | k)), over the text's n-grams g of weight w.

    Each probability is a share of records, with 2 added to its denominator.
    """
    retrieval, count = shortlist.retrieval, len(shortlist.keyphrases)
    postings = retrieval.postings
    ngrams, weights = len(postings.used), postings.used["weight"]
    items = np.minimum(shortlist.positions.take(retrieval.vote_keyphrases), count)
    cells = (postings.ngrams * (count + 1)).take(retrieval.vote_postings) + items
    together = np.bincount(cells, minlength=ngrams * (count + 1)).reshape(ngrams, count + 1)
    together = together[:, :count].astype(np.float32)
    shares = together / (postings.df + 2).astype(np.float32)[:, None]
    overlap = shares * together / (shortlist.uses[:count] + 2).astype(np.float32)
    return {
        "best_ngram_association": shortlist.padded(shares.max(axis=0, initial=0)),
        "mutual_association": shortlist.padded(np.sqrt(weights @ overlap)),
    }
