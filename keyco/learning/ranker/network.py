"""The ranker: two small networks that turn features into probabilities."""

from pathlib import Path

import numpy as np

from keyco.arrays import Floats
from keyco.tables import ArrayState

BUNDLED = Path(__file__).with_name("bundled.npz")


class Network(ArrayState):
    """One hidden layer of rectified units, on standardised features."""

    STATE = ("mean", "scale", "hidden", "hidden_bias", "output", "output_bias")

    mean: Floats
    scale: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @property
    def parameters(self) -> list[Floats]:
        """In scikit-learn's order."""
        return [self.hidden, self.output, self.hidden_bias, self.output_bias]

    @parameters.setter
    def parameters(self, values: list[Floats]) -> None:
        self.hidden, self.output, self.hidden_bias, self.output_bias = values

    def standardised(self, features: Floats) -> Floats:
        # Clipping keeps a book, or a domain far larger than any seen, within known ground.
        return np.clip((features - self.mean) / self.scale, -8, 8)

    def __call__(self, features: Floats) -> Floats:
        """Map features of shape (items, features) to probabilities of shape (items,)."""
        units = np.maximum(self.standardised(features) @ self.hidden + self.hidden_bias, 0)
        logits = (units @ self.output + self.output_bias)[:, 0]
        probabilities: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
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
