"""Fitting the ranker on examples."""

from collections.abc import Sequence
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


def fit_ranker(
    examples: Sequence[Example], start: Ranker | None = None, progress: Progress = silent
) -> Ranker:
    """Fit a new ranker, or fine-tune `start` on the examples. The result is repeatable."""
    first = _fit(*_first_rows(examples, start), start.first if start else None, progress)
    passes = [first_pass(first, example.inputs) for example in examples]
    features = np.vstack([each.top_features for each in passes])
    targets = np.concatenate([e.targets[p.top] for e, p in zip(examples, passes, strict=True)])
    second = _fit(
        features, targets, np.ones(len(targets)), start.second if start else None, progress
    )
    return Ranker(first, second)


def _first_rows(examples: Sequence[Example], start: Ranker | None) -> tuple[Floats, Flags, Floats]:
    """Downsample the negatives, keeping more of the hard ones, with weights 1 / sampling rate."""
    random = np.random.default_rng(0)
    rows = []
    for inputs, targets in examples:
        hardness = start.first(inputs.features) * 30 if start else np.full(len(targets), 0.3)
        sampling_rate = np.where(targets, 1, np.clip(hardness, 0.1, 1))
        kept = random.random(len(targets)) < sampling_rate
        rows.append((inputs.features[kept], targets[kept], 1 / sampling_rate[kept]))
    features, targets, weights = map(np.concatenate, zip(*rows, strict=True))
    return features, targets, weights


def _fit(
    features: Floats, targets: Flags, weights: Floats, start: Network | None, progress: Progress
) -> Network:
    from sklearn.neural_network import MLPClassifier  # Takes a second to import.

    network, schedule = Network(), FINE_TUNING if start else FROM_SCRATCH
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
