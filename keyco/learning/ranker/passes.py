"""From features to a probability for each item: a first pass, then re-ranking of its top k."""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints
from keyco.learning.ranker.network import Network, Ranker
from keyco.learning.ranker.reranking import Cooccurrence, TopItems, reranking


class RankerInput(NamedTuple):
    """All that the ranker sees of a batch, in training and in use alike."""

    features: Floats
    """Shape (first-pass features, items)."""
    cooccurrence: Cooccurrence


class FirstPass(NamedTuple):
    probabilities: Floats
    top: Ints
    """Each record's k likeliest items, best first."""
    top_features: Floats
    """The second network's input: their own features, then the re-ranking features."""


def first_pass(network: Network, inputs: RankerInput) -> FirstPass:
    probabilities = network(inputs.features)
    top = TopItems(inputs.cooccurrence, probabilities)
    added = np.array([*reranking(inputs.cooccurrence, top).values()], np.float32)
    return FirstPass(
        probabilities, top.items, np.vstack([inputs.features.take(top.items, 1), added])
    )


def predict(ranker: Ranker, inputs: RankerInput) -> Floats:
    """Return the probability that an indexer chooses each item."""
    probabilities, top, top_features = first_pass(ranker.first, inputs)
    probabilities[top] = ranker.second(top_features)
    return probabilities
