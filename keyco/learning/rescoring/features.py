"""The rescorer's features. They start from the ranker's probability, whatever that rests on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from keyco.arrays import Columns, Floats, Ints
from keyco.learning.batch import Batch
from keyco.learning.embeddings import Semantics
from keyco.learning.features import ranker_input
from keyco.learning.ranker.passes import predict
from keyco.learning.rescoring.similarity import Similarity, similarities
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.text.encoder import unit

_SHARPNESS = 8


class Scored(NamedTuple):
    """A shortlist as the ranker leaves it."""

    shortlist: Shortlist
    probabilities: Floats
    similarities: list[Similarity | None]


def scored(batch: Batch, semantics: Semantics | None, *, fitting: bool = False) -> Scored:
    """Rank a shortlist that also has the keyphrases which are closest in meaning."""
    similar = similarities(semantics, batch)
    added = [each.retrieved if each else np.zeros(0, np.intp) for each in similar]
    shortlist = Shortlist(batch, fitting=fitting, added=added)
    return Scored(shortlist, predict(batch.model.ranker, ranker_input(shortlist)), similar)


def rescoring_columns(found: Scored) -> Iterator[tuple[int, Ints, Columns]]:
    """Yield each embedded record, its items and their columns. The encoder's are 0 for phrases."""
    shortlist = found.shortlist
    for record, similar in enumerate(found.similarities):
        if similar:
            items = (shortlist.records == record).nonzero()[0]
            probabilities = found.probabilities.take(items)
            keyphrases = shortlist.keyphrases.take(items[shortlist.is_keyphrase.take(items)])
            encoded = _cosines(keyphrases, similar) | _coherence(keyphrases, probabilities, similar)
            phrases = np.zeros(len(items) - len(keyphrases))
            columns = {
                **_ranking(shortlist, items, probabilities),
                **{name: np.append(column, phrases) for name, column in encoded.items()},
                **_setting(record, probabilities, similar),
            }
            yield record, items, columns


def as_matrix(columns: Columns) -> Floats:
    """Return shape (columns, items)."""
    return np.array([*columns.values()], np.float32)


def _ranking(shortlist: Shortlist, items: Ints, probabilities: Floats) -> Columns:
    """What the ranker says of each item, and on how much."""
    ranks, uses = (-probabilities).argsort(kind="stable").argsort(), shortlist.uses.take(items)
    return {
        "logit": np.log((probabilities + 1e-4) / (1 - probabilities + 1e-4)),
        "probability": probabilities,
        "rank": np.log1p(ranks),
        "is_keyphrase": shortlist.is_keyphrase.take(items),
        "is_used": uses > 0,
        "uses": np.log1p(uses),
        "in_text": shortlist.counts.take(items) > 0,
        "coverage": shortlist.padded(shortlist.retrieval.coverage.take(shortlist.hits)).take(items),
        "words": np.log1p(shortlist.lengths.take(items)),
    }


def _cosines(keyphrases: Ints, similar: Similarity) -> Columns:
    """A label's cosines, and their gaps: how far they are below the vocabulary's best.

    `phrases_softmax` is ln Σ exp(8·cosine) / rank over the phrases, divided by 8. Without phrases,
    the title stands in.
    """
    cosines = similar.cosines.take(keyphrases, axis=1)
    gaps = similar.cosines.max(axis=1, keepdims=True, initial=0) - cosines
    phrases = slice(2 if similar.phrases else 1, None)
    weights = 1 / np.arange(1, len(cosines[phrases]) + 1)
    return {
        "is_embedded": similar.rows.take(keyphrases) >= 0,
        "text_cosine": cosines[0],
        "title_cosine": cosines[1],
        "text_gap": gaps[0],
        "title_gap": gaps[1],
        "cosine_rank": 1 / np.sqrt(1 + (-cosines[0] - cosines[1]).argsort(kind="stable").argsort()),
        "best_phrase_cosine": cosines[phrases].max(axis=0),
        "mean_phrase_cosine": cosines[phrases].mean(axis=0),
        "phrases_softmax": np.log(weights @ np.exp(_SHARPNESS * cosines[phrases])) / _SHARPNESS,
        "least_phrase_gap": gaps[phrases].min(axis=0),
    }


def _coherence(keyphrases: Ints, probabilities: Floats, similar: Similarity) -> Columns:
    """A label's cosines to the other likely labels, and to those that are closest to the text."""
    vectors, count = similar.vectors_of(keyphrases), len(keyphrases)
    own, between = probabilities[:count], vectors @ vectors.T
    np.fill_diagonal(between, 0)
    to_text = similar.cosines[:2].take(keyphrases, axis=1).sum(axis=0)
    return {
        "cosine_to_likely": between @ own / (own.sum() - own + 0.1),
        "best_cosine_to_likely": (between * own).max(axis=1, initial=0),
        "cosine_to_likelier": (between * (own > own[:, None])).max(axis=1, initial=0),
        "cosine_to_closer": (between * (to_text > to_text[:, None])).max(axis=1, initial=0),
        "centrality": vectors @ unit(similar.vectors_of(similar.closest).sum(axis=0)),
    }


def _setting(record: int, probabilities: Floats, similar: Similarity) -> Columns:
    """The same for every item. They let one bundled rescorer serve domains of every kind."""
    batch = similar.batch
    traits = {
        "records": np.log1p(batch.indexed),
        "labels": np.log1p(np.count_nonzero(similar.rows >= 0)),
        "other_language": batch.language != batch.model.language,
        "text_length": np.log1p(batch.analysis.lengths[record] - 1),
        "expected_keyphrases": np.log(probabilities.sum() + 0.1),
        "highest_probability": probabilities.max(initial=0),
        "highest_text_cosine": similar.cosines[0].max(initial=0),
    }
    return {name: np.full(len(probabilities), value) for name, value in traits.items()}
