"""Evidence from the indexed records that share words with the text."""

import numpy as np

from keyco.arrays import Floats, maxima, relative, sums
from keyco.learning.evidence.scales import standing
from keyco.learning.shortlist import Shortlist

_CLOSEST = 10


def similar_records(shortlist: Shortlist) -> list[Floats]:
    """The votes of the nearest records, weighted by their squared cosines."""
    near, size = shortlist.findings.neighbours, shortlist.size
    items, cosines = shortlist.positions.take(near.votes), near.cosines.take(near.voters)
    squares = near.cosines**2
    votes = sums(items, cosines**2, size + 1)[:size] / (squares.sum() + 1e-6)
    close = sums(items, cosines**2 * (near.voters < _CLOSEST), size + 1)[:size]
    voters = np.bincount(items, minlength=size + 1)[:size]
    return [
        np.sqrt(votes),
        relative(votes),
        np.sqrt(close / (squares[:_CLOSEST].sum() + 1e-6)),
        np.sqrt(maxima(items, cosines, size + 1)[:size]),
        np.log1p(voters),
        voters / (shortlist.uses + 1),
        np.full(size, np.sqrt(near.cosines.max(initial=0))),
    ]


def regression(shortlist: Shortlist) -> list[Floats]:
    """What a ridge regression on the nearest records predicts."""
    predicted = shortlist.padded(shortlist.findings.regression.take(shortlist.keyphrases))
    return [predicted, np.sign(predicted) * np.sqrt(np.abs(predicted))]


def profiles(shortlist: Shortlist) -> list[Floats]:
    """How well the text's words go with each keyphrase, over all of its records."""
    findings, keyphrases, uses = shortlist.findings, shortlist.keyphrases, shortlist.uses
    total = shortlist.padded(findings.profile.take(keyphrases))
    squares = shortlist.padded(findings.squared_norms.take(keyphrases))
    cosine = shortlist.padded(findings.centroid_cosines(keyphrases))
    association = shortlist.padded(findings.association.take(keyphrases))
    return [
        np.sqrt(total / (uses + 1)),
        np.sqrt(cosine),
        *standing(cosine),
        np.sqrt(np.maximum(squares - uses, 0) / (uses * (uses - 1) + 1)),  # its records' likeness
        np.sqrt(association),
        relative(association),
        *map(shortlist.padded, _best_association(shortlist)),
    ]


def _best_association(shortlist: Shortlist) -> list[Floats]:
    """The share of a feature's records that carry the keyphrase, for the features that say most."""
    findings, count = shortlist.findings, len(shortlist.keyphrases)
    found = findings.search
    features, weights = len(found.used), found.used["weight"]
    items = np.minimum(shortlist.positions.take(findings.met_keyphrases), count)
    cells = (found.features * (count + 1)).take(findings.met) + items
    together = np.bincount(cells, minlength=features * (count + 1)).reshape(features, count + 1)
    together = together[:, :count].astype(np.float32)
    shares = together / (found.holders + 2).astype(np.float32)[:, None]
    overlap = shares * together / (shortlist.uses[:count] + 2).astype(np.float32)
    return [shares.max(axis=0, initial=0), np.sqrt(weights @ overlap)]
