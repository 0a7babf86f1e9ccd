"""The ranker: two small networks that turn features into probabilities."""

from pathlib import Path

import numpy as np

from keyco.arrays import Floats
from keyco.tables import ArrayState

BUNDLED = Path(__file__).with_name("bundled.npz")
_REACH = 8
"""How many standard deviations a feature may be from its mean."""
_ITEMS_AT_ONCE = 256
"""So many stay in the processor's cache."""


class Network(ArrayState):
    """One hidden layer of rectified units, on standardised features."""

    STATE = ("mean", "scale", "hidden", "hidden_bias", "output", "output_bias")

    mean: Floats
    scale: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def standardised(self, features: Floats) -> Floats:
        """Map features of shape (items, features) to the same shape."""
        return np.clip((features - self.mean) / self.scale, -_REACH, _REACH)

    def __call__(self, features: Floats) -> Floats:
        """Map features of shape (features, items) to probabilities of shape (items,).

        How a matrix product rounds depends on an item's place in it. Worked out in 64 bits and
        then cut to 32, an item gets the same in any batch.
        """
        # Clipping keeps a book, or a domain far larger than any seen, within known ground.
        lowest, highest = (self.mean + sign * _REACH * self.scale for sign in (-1, 1))
        weights = self.hidden.astype(float) / self.scale[:, None]
        bias, output = self.hidden_bias - self.mean @ weights, self.output.astype(float).ravel()
        logits = np.empty(features.shape[1])
        for start in range(0, len(logits), _ITEMS_AT_ONCE):
            some = slice(start, start + _ITEMS_AT_ONCE)
            inputs = np.minimum(np.maximum(features[:, some], lowest[:, None]), highest[:, None])
            units = inputs.T.astype(float) @ weights
            units += bias
            logits[some] = np.maximum(units, 0, out=units) @ output
        return logistic((logits + self.output_bias).astype(np.float32))


def logistic(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return probabilities


class Ranker(ArrayState):
    """The first network scores each item alone. The second re-ranks the first one's top k."""

    STATE = ("first", "second")

    def __init__(self, first: Network | None = None, second: Network | None = None) -> None:
        self.first, self.second = first or Network(), second or Network()


def bundled_ranker() -> Ranker:
    """Return the ranker of new and small domains, from which every other starts."""
    ranker = Ranker()
    with np.load(BUNDLED) as arrays:
        ranker.restore(arrays)
    return ranker
