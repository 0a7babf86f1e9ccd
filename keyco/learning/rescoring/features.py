"""The rescorer's features. They start from the ranker's probability, whatever that rests on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyco.arrays import Columns, Floats
from keyco.learning.embeddings import Semantics
from keyco.learning.features import ranker_inputs
from keyco.learning.query import Query
from keyco.learning.ranker.passes import predict
from keyco.learning.rescoring.similarity import Similarity, similarities
from keyco.learning.retrieval.shortlist import Shortlist, make_shortlists
from keyco.text.encoder import unit

_SHARPNESS = 8


class Scored(NamedTuple):
    """A shortlist as the ranker leaves it."""

    shortlist: Shortlist
    probabilities: Floats
    similarity: Similarity | None


def scored(
    queries: Sequence[Query], semantics: Semantics | None, *, fitting: bool = False
) -> list[Scored]:
    """Rank shortlists that also have the keyphrases which are closest in meaning."""
    similar = similarities(semantics, queries) if semantics else [None] * len(queries)
    added = [each.retrieved if each else np.zeros(0, np.intp) for each in similar]
    shortlists = make_shortlists(queries, fitting=fitting, added=added)
    return [
        Scored(shortlist, predict(shortlist.query.model.ranker, inputs), similarity)
        for shortlist, inputs, similarity in zip(
            shortlists, ranker_inputs(shortlists), similar, strict=True
        )
    ]


def rescoring_columns(shortlist: Shortlist, probabilities: Floats, similar: Similarity) -> Columns:
    """Return columns of shape (items,). Those from the encoder are 0 for a phrase."""
    of_keyphrases = _cosines(shortlist, similar) | _coherence(shortlist, probabilities, similar)
    return {
        **_ranking(shortlist, probabilities),
        **{name: shortlist.padded(column) for name, column in of_keyphrases.items()},
        **_setting(shortlist, probabilities, similar),
    }


def as_matrix(columns: Columns) -> Floats:
    return np.array([*columns.values()], np.float32).T


def _ranking(shortlist: Shortlist, probabilities: Floats) -> Columns:
    """What the ranker says of each item, and on how much."""
    ranks = (-probabilities).argsort(kind="stable").argsort()
    return {
        "logit": np.log((probabilities + 1e-4) / (1 - probabilities + 1e-4)),
        "probability": probabilities,
        "rank": np.log1p(ranks),
        "is_keyphrase": np.arange(shortlist.size) < len(shortlist.keyphrases),
        "is_used": shortlist.uses > 0,
        "uses": np.log1p(shortlist.uses),
        "in_text": shortlist.counts > 0,
        "coverage": shortlist.padded(shortlist.retrieval.coverage.take(shortlist.keyphrases)),
        "words": np.log1p(shortlist.lengths),
    }


def _cosines(shortlist: Shortlist, similar: Similarity) -> Columns:
    """A label's cosines, and their gaps: how far they are below the vocabulary's best.

    `phrases_softmax` is ln Σ exp(8·cosine) / rank over the phrases, divided by 8. Without phrases,
    the title stands in.
    """
    cosines = similar.cosines.take(shortlist.keyphrases, axis=1)
    gaps = similar.cosines.max(axis=1, keepdims=True, initial=0) - cosines
    phrases = slice(2 if similar.phrases else 1, None)
    weights = 1 / np.arange(1, len(cosines[phrases]) + 1)
    return {
        "is_embedded": similar.rows.take(shortlist.keyphrases) >= 0,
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


def _coherence(shortlist: Shortlist, probabilities: Floats, similar: Similarity) -> Columns:
    """A label's cosines to the other likely labels, and to those that are closest to the text."""
    vectors, count = similar.vectors_of(shortlist.keyphrases), len(shortlist.keyphrases)
    own, between = probabilities[:count], vectors @ vectors.T
    np.fill_diagonal(between, 0)
    to_text = similar.cosines[:2].take(shortlist.keyphrases, axis=1).sum(axis=0)
    return {
        "cosine_to_likely": between @ own / (own.sum() - own + 0.1),
        "best_cosine_to_likely": (between * own).max(axis=1, initial=0),
        "cosine_to_likelier": (between * (own > own[:, None])).max(axis=1, initial=0),
        "cosine_to_closer": (between * (to_text > to_text[:, None])).max(axis=1, initial=0),
        "centrality": vectors @ unit(similar.vectors_of(similar.closest).sum(axis=0)),
    }


def _setting(shortlist: Shortlist, probabilities: Floats, similar: Similarity) -> Columns:
    """The same for every item. They let one bundled rescorer serve domains of every kind."""
    query = shortlist.query
    traits = {
        "records": np.log1p(query.records),
        "labels": np.log1p(np.count_nonzero(similar.rows >= 0)),
        "other_language": query.language != query.model.language,
        "text_length": np.log1p(len(query.analysis.terms)),
        "expected_keyphrases": np.log(probabilities.sum() + 0.1),
        "highest_probability": probabilities.max(initial=0),
        "highest_text_cosine": similar.cosines[0].max(initial=0),
    }
    return {name: np.full(shortlist.size, value) for name, value in traits.items()}
