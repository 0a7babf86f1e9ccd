"""Fitting a network by stochastic gradient descent on the log loss, with Adam.

scikit-learn has the same, but importing it takes more time and memory than training a small domain.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Floats
from keyco.learning.ranker.network import Network, logistic
from keyco.progress import Progress, silent

UNITS = 64
_BATCH = 256
_MOMENTUM, _MEMORY = 0.9, 0.999


class Schedule(NamedTuple):
    epochs: int
    rate: float
    penalty: float
    """Of the squared weights, beside the summed loss of a minibatch."""
    runs: int = 1
    """How many networks are fitted, whose logits are then averaged."""


class WeightedRows(NamedTuple):
    features: Floats
    """Shape (rows, features)."""
    targets: Flags
    weights: Floats


def fit_network(
    rows: Iterable[WeightedRows],
    start: Network | None,
    schedule: Schedule,
    progress: Progress = silent,
) -> Network:
    """Fit a new network, or fine-tune `start`. The result is repeatable."""
    parts, random = deque(rows), np.random.default_rng(0)
    targets = np.concatenate([each.targets for each in parts])
    weights = np.concatenate([each.weights for each in parts], dtype=np.float32)
    starts = [start or _untrained(parts, random) for _ in range(schedule.runs)]
    inputs, done = np.empty((len(targets), len(starts[0].mean)), np.float16), 0
    while parts:
        features = parts.popleft().features
        inputs[done : (done := done + len(features))] = starts[0].standardised(features)
    standardised = WeightedRows(inputs, targets, weights / weights.mean())
    return _averaged([_descend(standardised, each, schedule, random, progress) for each in starts])


def _descend(
    rows: WeightedRows,
    start: Network,
    schedule: Schedule,
    random: np.random.Generator,
    progress: Progress,
) -> Network:
    parts = (start.hidden, start.hidden_bias, start.output, start.output_bias)
    count = len(rows.targets)
    parameters = np.concatenate([each.ravel() for each in parts], dtype=np.float32)
    network, adam, history = _viewing(parameters, start), _Adam(len(parameters), schedule.rate), []
    for _ in range(schedule.epochs):
        for some in np.array_split(random.permutation(count), -(-count // _BATCH)):
            inputs = rows.features.take(some, 0).astype(np.float32)
            gradient = _gradient(network, inputs, rows.targets.take(some), rows.weights.take(some))
            gradient[:-1] += schedule.penalty * parameters[:-1]
            adam.step(parameters, gradient / _BATCH)
        history.append(parameters.copy())
        progress(0, None)
    # The mean of the later epochs is steadier than the last one.
    return _viewing(np.mean(history[len(history) // 3 :], axis=0), start)


def _averaged(networks: Sequence[Network]) -> Network:
    """Return one network with all their units, whose logit is the mean of theirs."""
    whole = copy(networks[0])
    whole.hidden = np.hstack([each.hidden for each in networks])
    whole.hidden_bias = np.concatenate([each.hidden_bias for each in networks])
    whole.output = np.vstack([each.output for each in networks]) / len(networks)
    whole.output_bias = np.mean([each.output_bias for each in networks], axis=0)
    return whole


def _untrained(parts: Iterable[WeightedRows], random: np.random.Generator) -> Network:
    features = np.concatenate([each.features[::7] for each in parts], dtype=np.float32)
    network, width = Network(), features.shape[1]
    network.mean, network.scale = features.mean(axis=0), features.std(axis=0) + np.float32(0.02)
    network.hidden = random.normal(0, width**-0.5, (width, UNITS))
    network.output = random.normal(0, UNITS**-0.5, (UNITS, 1))
    network.hidden_bias, network.output_bias = np.zeros(UNITS), np.full(1, -3.0)
    return network


def _viewing(parameters: Floats, like: Network) -> Network:
    """Return a network whose weights are views of one array, in the order of `_gradient`."""
    network, (width, units) = Network(), like.hidden.shape
    network.mean, network.scale = like.mean, like.scale
    hidden, network.hidden_bias, output, network.output_bias = np.split(
        parameters, np.cumsum([width * units, units, units])
    )
    network.hidden, network.output = hidden.reshape(width, units), output.reshape(units, 1)
    return network


def _gradient(network: Network, inputs: Floats, targets: Flags, weights: Floats) -> Floats:
    """Return the gradient of the rows' weighted log loss, by backpropagation."""
    units = np.maximum(inputs @ network.hidden + network.hidden_bias, 0)
    output = network.output[:, 0]
    errors = (logistic(units @ output + network.output_bias) - targets) * weights
    unit_errors = errors[:, None] * output * (units > 0)
    of_hidden = (inputs.T @ unit_errors).ravel()
    return np.concatenate(
        [of_hidden, unit_errors.sum(0), errors @ units, errors.sum(keepdims=True)]
    )


class _Adam:
    """Kingma and Ba, Adam: A Method for Stochastic Optimization, 2015."""

    def __init__(self, size: int, rate: float) -> None:
        self._rate, self._steps = rate, 0
        self._mean, self._square = np.zeros((2, size), np.float32)

    def step(self, parameters: Floats, gradient: Floats) -> None:
        self._steps += 1
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._square += (1 - _MEMORY) * (gradient * gradient - self._square)
        correction = (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        parameters -= self._rate * correction * self._mean / (np.sqrt(self._square) + 1e-8)
        # Unused weights shrink for ever, and subnormal numbers are a hundred times as slow.
        if self._steps % 16 == 0:
            parameters[np.abs(parameters) < 1e-6] = 1e-6
