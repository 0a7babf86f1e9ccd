"""From features to a probability for each item: a first pass, then re-ranking of its top k."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints
from keyco.learning.ranker.network import Network, Ranker
from keyco.learning.ranker.reranking import Cooccurrence, reranking

TOP_K = 40


class RankerInput(NamedTuple):
    """All that the ranker sees of a record, in training and in use alike."""

    features: Floats
    """Shape (items, first-pass features)."""
    cooccurrence: Cooccurrence


class FirstPass(NamedTuple):
    probabilities: Floats
    top: Ints
    """The k likeliest items, best first."""
    top_features: Floats
    """The second network's input: their own features, then the re-ranking features."""


def first_pass(network: Network, inputs: RankerInput) -> FirstPass:
    probabilities = network(inputs.features)
    top = (-probabilities).argsort(kind="stable")[:TOP_K]
    added = np.array([*reranking(inputs.cooccurrence, probabilities, top).values()], np.float32).T
    return FirstPass(probabilities, top, np.hstack([inputs.features[top], added]))


def predict(ranker: Ranker, inputs: RankerInput) -> Floats:
    """Return the probability that an indexer chooses each item."""
    probabilities, top, top_features = first_pass(ranker.first, inputs)
    probabilities[top] = ranker.second(top_features)
    return probabilities
