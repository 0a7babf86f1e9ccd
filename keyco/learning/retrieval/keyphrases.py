"""Candidate generation from the vocabulary: the keyphrases that are worth ranking for a text."""

import numpy as np

from keyco.arrays import (
    Flags,
    Floats,
    Ints,
    best_of_each,
    distinct,
    maxima,
    relative,
    stable_order,
    sums,
)
from keyco.learning.retrieval.scores import RetrievalScores

KEYPHRASES = 100
BY_METADATA = 20
_LEAST_SHARE = 0.05
_DESCRIBED_SHARE = 0.3


def best_keyphrases(retrieval: RetrievalScores) -> Ints:
    """Return the hits to rank, record by record: by the text, by the metadata, and as added."""
    by_text = _by_text(retrieval)
    hits = np.append(by_text, _by_metadata(retrieval, by_text))
    added = retrieval.finds.added
    hits = np.append(hits, added[~retrieval.marked(hits).take(added)])
    return hits.take(stable_order(retrieval.records.take(hits)))


def _by_metadata(retrieval: RetrievalScores, listed: Ints) -> Ints:
    scores = sums(retrieval.finds.metadata, retrieval.metadata_shares, len(retrieval))
    scores[distinct(retrieval.finds.descriptions)] += _DESCRIBED_SHARE
    scores[listed] = 0
    hits = (scores.astype(np.float32) >= _LEAST_SHARE).nonzero()[0]
    hits = hits[retrieval.batch.model.suggestible(retrieval.keyphrases.take(hits))]
    return _best(retrieval, hits, scores.take(hits), BY_METADATA)


def _by_text(retrieval: RetrievalScores) -> Ints:
    finds, records = retrieval.finds, retrieval.records
    retrieved = retrieval.marked(finds.coverage, finds.classifiers, finds.common)
    retrieved |= relative(retrieval.association, records) > 0.03
    hits = (retrieved & _is_about_something(retrieval).take(records)).nonzero()[0]
    hits = hits[retrieval.batch.model.suggestible(retrieval.keyphrases.take(hits))]
    return _best(retrieval, hits, _blended(retrieval, hits), KEYPHRASES)


def _best(retrieval: RetrievalScores, hits: Ints, scores: Floats, count: int) -> Ints:
    identities = retrieval.batch.model.vocabulary.identities(retrieval.keyphrases.take(hits))
    return hits.take(best_of_each(retrieval.records.take(hits), scores, count, identities))


def _is_about_something(retrieval: RetrievalScores) -> Flags:
    """Mark the texts with a candidate, a label, or a cosine of 0.5 to an indexed record."""
    batch, similar = retrieval.batch, retrieval.similar
    analysis = batch.analysis
    marked = maxima(similar.neighbour_records, similar.neighbours.cosines, len(batch)) >= 0.5
    marked[batch.match_records] = True
    marked[analysis.texts[analysis.nominal.take(analysis.term_tokens)]] = True
    return marked | (not analysis.is_tagged)


def _blended(retrieval: RetrievalScores, hits: Ints) -> Floats:
    """Blend the retrieval scores into a positive one. Only its recall matters, not its order."""
    batch, records = retrieval.batch, retrieval.records.take(hits)
    coverage = retrieval.coverage.take(hits)
    votes = relative(np.maximum(retrieval.regression.take(hits), 0), records)
    votes += relative(retrieval.association.take(hits), records)
    votes += relative(retrieval.centroid_cosines(hits), records)
    scores = votes + (3 * votes + 0.5 * coverage) * coverage * coverage
    scores += 0.3 * retrieval.marked(retrieval.finds.matches).take(hits)
    scores += 2 * np.maximum(retrieval.classified(hits)[1], 0)
    scores += batch.model.uses.take(retrieval.keyphrases.take(hits)) / (batch.indexed + 20)
    positive: Floats = scores + 1e-6
    return positive
