"""Candidate generation from the vocabulary: the keyphrases that are worth ranking for a text."""

import numpy as np

from keyco.arrays import Floats, Ints, best, find, grouped, relative, sums
from keyco.learning.retrieval.scores import RetrievalScores

KEYPHRASES = 100
BY_METADATA = 20
_LEAST_SHARE = 0.05
_DESCRIBED_SHARE = 0.3


def best_keyphrases(retrieval: RetrievalScores) -> Ints:
    """Return the numbers of the best keyphrases by the text, then of more by the metadata."""
    by_text = _by_text(retrieval)
    return np.append(by_text, _by_metadata(retrieval, by_text))


def _by_metadata(retrieval: RetrievalScores, listed: Ints) -> Ints:
    query, (found, shares) = retrieval.query, retrieval.metadata.retrieved()
    described = retrieval.descriptions.keyphrases
    keyphrases, keyphrase = grouped(np.append(found, described))
    shares = np.append(shares, np.full(len(described), _DESCRIBED_SHARE))
    scores = sums(keyphrase, shares, len(keyphrases))
    scores *= (scores >= _LEAST_SHARE) & ~find(np.sort(listed), keyphrases)[1]
    scores *= query.suggestible(keyphrases)
    identities = query.model.vocabulary.identities(keyphrases)
    return keyphrases.take(best(scores, BY_METADATA, identities))


def _by_text(retrieval: RetrievalScores) -> Ints:
    query = retrieval.query
    if _is_about_nothing(retrieval):
        return np.zeros(0, np.intp)
    retrieved = retrieval.association > 0.03 * retrieval.association.max(initial=0)
    retrieved[retrieval.covered_labels[1]] = True
    retrieved |= retrieval.classified > _LEAST_SHARE
    # The domain's commonest keyphrases are worth a look whatever the text says.
    keyphrases = (retrieved | (query.uses > query.records // 30)).nonzero()[0]
    keyphrases = keyphrases[query.suggestible(keyphrases)]
    identities = query.model.vocabulary.identities(keyphrases)
    chosen: Ints = keyphrases[best(_blended(retrieval, keyphrases), KEYPHRASES, identities)]
    return chosen


def _is_about_nothing(retrieval: RetrievalScores) -> bool:
    """The text has no candidate, holds no label, and has no cosine of 0.5 to an indexed record."""
    query, cosine = retrieval.query, retrieval.neighbours.cosines.max(initial=0)
    says_nothing = query.analysis.is_tagged and not (len(query.topics) or len(query.matches.labels))
    return bool(says_nothing and cosine < 0.5)


def _blended(retrieval: RetrievalScores, keyphrases: Ints) -> Floats:
    """Blend the retrieval scores into a positive one. Only its recall matters, not its order."""
    query, coverage = retrieval.query, retrieval.coverage.take(keyphrases)
    in_text = np.zeros(len(query.uses), np.bool_)
    in_text[query.matches.keyphrases] = True
    votes = relative(np.maximum(retrieval.regression.take(keyphrases), 0))
    votes += relative(retrieval.association.take(keyphrases))
    votes += relative(retrieval.centroid_cosines(keyphrases))
    scores = votes + (3 * votes + 0.5 * coverage) * coverage * coverage
    scores += 0.3 * in_text.take(keyphrases)
    scores += 2 * np.maximum(retrieval.classified.take(keyphrases), 0)
    scores += query.uses.take(keyphrases) / (query.records + 20)
    positive: Floats = scores.round(9) + 1e-6
    return positive
