"""Fitting the ranker on examples."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Floats
from keyco.learning.ranker.network import Network, Ranker
from keyco.learning.ranker.passes import RankerInput, first_pass
from keyco.progress import Progress, silent

UNITS = 64
_BATCH = 256


class Example(NamedTuple):
    inputs: RankerInput
    targets: Flags
    """Which items the indexer chose."""


class Schedule(NamedTuple):
    epochs: int
    rate: float
    penalty: float


FROM_SCRATCH = Schedule(epochs=14, rate=2e-3, penalty=0.1)
FINE_TUNING = Schedule(epochs=3, rate=5e-4, penalty=0.1)
LONG_FINE_TUNING = Schedule(epochs=7, rate=1e-3, penalty=0.03)
MANY_EXAMPLES = 3_000
"""From this many on, a longer fine-tuning pays, and the easiest negatives can be spared."""


class WeightedRows(NamedTuple):
    features: Floats
    targets: Flags
    weights: Floats


def fit_ranker(
    examples: Sequence[Example],
    start: Ranker | None = None,
    progress: Progress = silent,
    further: Iterable[Example] = (),
) -> Ranker:
    """Fit a new ranker, or fine-tune `start` on the examples. The result is repeatable.

    The `further` examples serve the second network only, so just their top items are kept.
    """
    many, random = len(examples) >= MANY_EXAMPLES, np.random.default_rng(0)
    schedule = FROM_SCRATCH if not start else LONG_FINE_TUNING if many else FINE_TUNING

    def sampled(features: Floats, targets: Flags, rates: Floats) -> WeightedRows:
        """Keep each negative at its rate, with the weight 1 / rate."""
        rates = np.where(targets, 1, np.minimum(rates, 1))
        kept = random.random(len(targets)) < rates
        return WeightedRows(features[kept], targets[kept], 1 / rates[kept])

    def first_rows(example: Example) -> WeightedRows:
        features, targets = example.inputs.features, example.targets
        hardness = start.first(features) * 30 if start else np.full(len(targets), 0.3)
        return sampled(features, targets, np.maximum(hardness, 0.1))

    def second_rows(example: Example) -> WeightedRows:
        probabilities, top, features = first_pass(first, example.inputs)
        rates = np.maximum(probabilities.take(top) * 15, 0.2 if many else 1)
        return sampled(features, example.targets.take(top), rates)

    first = fit_network(
        map(first_rows, examples), start.first if start else None, schedule, progress
    )
    rows = map(second_rows, chain(examples, further))
    return Ranker(first, fit_network(rows, start.second if start else None, schedule, progress))


def fit_network(
    rows: Iterable[WeightedRows], start: Network | None, schedule: Schedule, progress: Progress
) -> Network:
    from sklearn.neural_network import MLPClassifier  # Takes a second to import.

    features, targets, weights = map(np.concatenate, zip(*rows, strict=True))
    network = Network()
    network.mean = start.mean if start else features.mean(axis=0)
    network.scale = start.scale if start else features.std(axis=0) + np.float32(0.01)
    inputs, weights = network.standardised(features), (weights / weights.mean()).astype(np.float32)
    learner = MLPClassifier(
        (UNITS,),
        alpha=schedule.penalty,
        batch_size=min(_BATCH, len(inputs)),
        learning_rate_init=schedule.rate,
        random_state=np.random.RandomState(0),
    )
    # scikit-learn only makes its arrays in a first step.
    learner.partial_fit(inputs[:_BATCH], targets[:_BATCH], classes=[False, True])
    parameters = [*learner.coefs_, *learner.intercepts_]
    if start:
        for parameter, value in zip(parameters, start.parameters, strict=True):
            parameter[:] = value
    history = []
    for _ in range(schedule.epochs):
        learner.partial_fit(inputs, targets, sample_weight=weights)
        history.append([parameter.copy() for parameter in parameters])
        progress(0, None)
    # The mean of the later epochs is steadier than the last one.
    late = zip(*history[len(history) // 3 :], strict=True)
    network.parameters = [np.mean(values, axis=0) for values in late]
    return network
