"""The ranker: two small networks that turn evidence into probabilities."""

from pathlib import Path

import numpy as np

from keyco.arrays import Floats
from keyco.tables import Stored

BUNDLED = Path(__file__).with_name("ranker.npz")


class Network(Stored):
    """One hidden layer of rectified units, on standardised evidence."""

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

    def standardised(self, evidence: Floats) -> Floats:
        # Clipping keeps a book, or a domain far larger than any seen, within known ground.
        return np.clip((evidence - self.mean) / self.scale, -8, 8)

    def __call__(self, evidence: Floats) -> Floats:
        units = np.maximum(self.standardised(evidence) @ self.hidden + self.hidden_bias, 0)
        logits = (units @ self.output + self.output_bias)[:, 0]
        chances: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
        return chances


class Ranker(Stored):
    """The first network sees each item alone. The second sees the leaders in company."""

    STATE = ("first", "second")

    def __init__(self, first: Network | None = None, second: Network | None = None) -> None:
        self.first, self.second = first or Network(), second or Network()

    def descends_from(self, other: "Ranker") -> bool:
        """Adjusting keeps the scales, so equal scales mean that both read the same evidence."""
        return np.array_equal(self.first.mean, other.first.mean)


def bundled_ranker() -> Ranker:
    """Return the ranker of new and small domains, from which every other starts."""
    ranker = Ranker()
    with np.load(BUNDLED) as arrays:
        ranker.restore(arrays)
    return ranker
