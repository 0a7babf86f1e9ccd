"""Fitting the ranker on examples."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Floats
from keyco.learning.ranker.descent import Schedule, WeightedRows, fit_network
from keyco.learning.ranker.network import Ranker
from keyco.learning.ranker.passes import RankerInput, first_pass
from keyco.progress import Progress, silent

FROM_SCRATCH = Schedule(epochs=10, rate=2e-3, penalty=0.03, runs=2)
FINE_TUNING = Schedule(epochs=5, rate=1e-3, penalty=0.07)
ON_ITS_OWN = Schedule(epochs=7, rate=2e-3, penalty=0.025, runs=2)
MANY_RECORDS = 2_000
"""From this many on, the second network does better on its own, and skips easy negatives."""


class Examples(NamedTuple):
    """The items of a batch of records."""

    inputs: RankerInput
    targets: Flags
    """Which of them the indexer chose."""

    def halved(self) -> "Examples":
        """Return them in half the memory."""
        features = self.inputs.features.astype(np.float16)
        return self._replace(inputs=self.inputs._replace(features=features))


def fit_ranker(
    examples: Sequence[Examples],
    start: Ranker | None = None,
    progress: Progress = silent,
    further: Iterable[Examples] = (),
    records: int = 0,
) -> Ranker:
    """Fit a new ranker, or fine-tune `start`, on the examples of that many `records` in all.

    The `further` examples serve the second network only, so just their top items are kept.
    """
    many, random = records >= MANY_RECORDS, np.random.default_rng(0)
    schedule = FINE_TUNING if start else FROM_SCRATCH

    def sampled(features: Floats, targets: Flags, rates: Floats) -> WeightedRows:
        """Keep each negative at its rate, with the weight 1 / rate."""
        rates = np.where(targets, 1, np.minimum(rates, 1))
        kept = (random.random(len(targets)) < rates).nonzero()[0]
        return WeightedRows(features.T[kept].astype(np.float16), targets[kept], 1 / rates[kept])

    def first_rows(examples: Examples) -> WeightedRows:
        features, targets = examples.inputs.features, examples.targets
        hardness = start.first(features) * 30 if start else np.full(len(targets), 0.3)
        return sampled(features, targets, np.maximum(hardness, 0.1))

    def second_rows(examples: Examples) -> WeightedRows:
        probabilities, top, features = first_pass(first, examples.inputs)
        rates = np.maximum(probabilities.take(top) * 15, 0.2 if many else 1)
        return sampled(features, examples.targets.take(top), rates)

    rows, once = map(first_rows, examples), schedule._replace(runs=1)
    first = fit_network(rows, start.first if start else None, once, progress)
    rows = map(second_rows, chain(examples, further))
    if many:
        return Ranker(first, fit_network(rows, None, ON_ITS_OWN, progress))
    return Ranker(first, fit_network(rows, start.second if start else None, schedule, progress))
