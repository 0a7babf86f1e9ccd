"""Whether one method's lead over another is more than chance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, stdev

LEVEL = 0.05


@dataclass(frozen=True, slots=True)
class Comparison:
    """A paired, two-sided t-test on the records' F1."""

    better: str
    worse: str
    difference: float
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < LEVEL


def compare(f1: Mapping[str, Sequence[float]]) -> tuple[Comparison, ...]:
    """Compare every two methods, given each one's F1 on the same records in the same order."""
    means = {method: fmean(scores) for method, scores in f1.items()}
    return tuple(
        Comparison(better, worse, means[better] - means[worse], p_value(f1[better], f1[worse]))
        for better, worse in combinations(sorted(f1, key=lambda method: -means[method]), 2)
    )


def p_value(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the chance of so large a mean difference between two equally good methods."""
    # Student's distribution alone: `scipy.stats` takes a second to import.
    from scipy.special import stdtr

    differences = [a - b for a, b in zip(first, second, strict=True)]
    if len(differences) < 2 or not any(differences):
        return 1.0
    standard_error = stdev(differences) / math.sqrt(len(differences))
    t = abs(fmean(differences)) / standard_error if standard_error else math.inf
    return float(2 * stdtr(len(differences) - 1, -t))
