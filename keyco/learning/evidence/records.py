"""Evidence from the indexed records that share words with the text."""

import numpy as np

from keyco.arrays import Floats, maxima, sums
from keyco.learning.evidence.scales import standing
from keyco.learning.shortlist import Shortlist

_CLOSEST = 10


def similar_records(shortlist: Shortlist) -> list[Floats]:
    """The votes of the nearest records, weighted by their squared cosines."""
    near, size = shortlist.sources.neighbours, shortlist.size
    items, cosines = shortlist.positions.take(near.votes), near.cosines.take(near.voters)
    squares = near.cosines**2
    votes = sums(items, cosines**2, size + 1)[:size] / (squares.sum() + 1e-6)
    close = sums(items, cosines**2 * (near.voters < _CLOSEST), size + 1)[:size]
    voters = np.bincount(items, minlength=size + 1)[:size]
    return [
        np.sqrt(votes),
        *standing(votes),
        np.sqrt(close / (squares[:_CLOSEST].sum() + 1e-6)),
        np.sqrt(maxima(items, cosines, size + 1)[:size]),
        np.log1p(voters),
        voters / (shortlist.uses + 1),
        np.full(size, np.sqrt(near.cosines.max(initial=0))),
    ]


def regression(shortlist: Shortlist) -> list[Floats]:
    """What a ridge regression on the nearest records predicts."""
    predicted = shortlist.padded(shortlist.sources.regression.take(shortlist.keyphrases))
    return [predicted, np.sign(predicted) * np.sqrt(np.abs(predicted)), *standing(predicted)]


def profiles(shortlist: Shortlist) -> list[Floats]:
    """How well the text's words go with each keyphrase, over all of its records."""
    sources, keyphrases = shortlist.sources, shortlist.keyphrases
    total = shortlist.padded(sources.profile.take(keyphrases))
    centroid = total / (shortlist.uses + 1) ** 0.7
    association = shortlist.padded(sources.association.take(keyphrases))
    return [
        np.sqrt(total / (shortlist.uses + 1)),
        np.sqrt(centroid),
        *standing(centroid),
        np.sqrt(association),
        *standing(association),
        *_best_association(shortlist),
    ]


def _best_association(shortlist: Shortlist) -> list[Floats]:
    """The share of one feature's records that carry the keyphrase, for the feature that says most."""
    sources, count = shortlist.sources, len(shortlist.keyphrases)
    found = sources.search
    features = len(found.weights)
    items = np.minimum(shortlist.positions.take(sources.met_keyphrases), count)
    cells = items * features + found.features.take(sources.met)
    together = np.bincount(cells, minlength=(count + 1) * features).reshape(count + 1, features)
    together = together[:count].astype(np.float32)
    shares = together / (np.bincount(found.features, minlength=features) + 3).astype(np.float32)
    overlap = shares * together / (shortlist.uses[:count, None] + 2).astype(np.float32)
    return [
        shortlist.padded(shares.max(axis=1, initial=0)),
        shortlist.padded(np.sqrt((shares * found.weights).max(axis=1, initial=0))),
        shortlist.padded(np.sqrt(overlap @ found.weights)),
    ]
