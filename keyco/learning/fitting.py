"""Fitting the ranker on examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Floats
from keyco.learning.ranker import Network, Ranker
from keyco.learning.ranking import Case, first_pass
from keyco.progress import Progress, silent

UNITS = 64
_BATCH = 256


class Example(NamedTuple):
    case: Case
    right: Flags
    """Which items the indexer chose."""


class Schedule(NamedTuple):
    epochs: int
    rate: float
    penalty: float


AFRESH = Schedule(epochs=14, rate=2e-3, penalty=0.1)
ADJUSTING = Schedule(epochs=3, rate=5e-4, penalty=0.1)


def fit_ranker(
    examples: Sequence[Example], start: Ranker | None = None, progress: Progress = silent
) -> Ranker:
    """Fit a new ranker, or adjust `start` to the examples. The result is repeatable."""
    first = _fit(*_first_rows(examples, start), start.first if start else None, progress)
    passes = [first_pass(first, example.case) for example in examples]
    evidence = np.vstack([evidence for _, _, evidence in passes])
    right = np.concatenate([e.right[p[1]] for e, p in zip(examples, passes, strict=True)])
    second = _fit(evidence, right, np.ones(len(right)), start.second if start else None, progress)
    return Ranker(first, second)


def _first_rows(examples: Sequence[Example], start: Ranker | None) -> tuple[Floats, Flags, Floats]:
    """Most items are plainly wrong: keep a sample of those, weighted to stand for the rest."""
    random = np.random.default_rng(0)
    rows = []
    for case, right in examples:
        doubt = start.first(case.evidence) * 30 if start else np.full(len(right), 0.3)
        chance = np.where(right, 1, np.clip(doubt, 0.1, 1))
        kept = random.random(len(right)) < chance
        rows.append((case.evidence[kept], right[kept], 1 / chance[kept]))
    evidence, right, weights = map(np.concatenate, zip(*rows, strict=True))
    return evidence, right, weights


def _fit(
    evidence: Floats, right: Flags, weights: Floats, start: Network | None, progress: Progress
) -> Network:
    from sklearn.neural_network import MLPClassifier  # Takes a second to import.

    network, schedule = Network(), ADJUSTING if start else AFRESH
    network.mean = start.mean if start else evidence.mean(axis=0)
    network.scale = start.scale if start else evidence.std(axis=0) + np.float32(0.01)
    inputs, weights = network.standardised(evidence), (weights / weights.mean()).astype(np.float32)
    learner = MLPClassifier(
        (UNITS,),
        alpha=schedule.penalty,
        batch_size=min(_BATCH, len(inputs)),
        learning_rate_init=schedule.rate,
        random_state=np.random.RandomState(0),
    )
    # scikit-learn only makes its arrays in a first step.
    learner.partial_fit(inputs[:_BATCH], right[:_BATCH], classes=[False, True])
    parameters = [*learner.coefs_, *learner.intercepts_]
    if start:
        for parameter, value in zip(parameters, start.parameters, strict=True):
            parameter[:] = value
    history = []
    for _ in range(schedule.epochs):
        learner.partial_fit(inputs, right, sample_weight=weights)
        history.append([parameter.copy() for parameter in parameters])
        progress(0, None)
    # The mean of the later epochs is steadier than the last one.
    late = zip(*history[len(history) // 3 :], strict=True)
    network.parameters = [np.mean(values, axis=0) for values in late]
    return network
