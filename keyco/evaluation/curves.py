"""What a longer list or a higher threshold would give, and whether scores can be believed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from keyco.evaluation.metrics import Outcome

LIMITS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30)
THRESHOLDS = tuple(step / 10 for step in range(10))
_BINS = 10


@dataclass(frozen=True, slots=True)
class AtLimit:
    limit: int
    precision: float
    recall: float


@dataclass(frozen=True, slots=True)
class AtThreshold:
    threshold: float
    precision: float | None
    """The share of all the suggestions kept that are right; None if none is kept."""
    recall: float
    suggestions: float
    """How many a record keeps, on average."""


@dataclass(frozen=True, slots=True)
class Bin:
    """Suggestions of about the same probability."""

    probability: float
    right: float
    """The share of them that were right."""
    count: int


def precision_recall(outcomes: Sequence[Outcome]) -> tuple[AtLimit, ...]:
    """Return macro precision and recall for lists of each of the `LIMITS`."""
    points = []
    for limit in LIMITS:
        found = [sum(outcome.hits[:limit]) for outcome in outcomes]
        recall = fmean(n / outcome.wanted for n, outcome in zip(found, outcomes, strict=True))
        points.append(AtLimit(limit, fmean(found) / limit, recall))
    return tuple(points)


def by_threshold(outcomes: Sequence[Outcome], limit: int) -> tuple[AtThreshold, ...]:
    """Return what each threshold leaves of the lists; nothing if scores are not probabilities."""
    if all(outcome.probabilities is None for outcome in outcomes):
        return ()
    return tuple(_at_threshold(outcomes, limit, threshold) for threshold in THRESHOLDS)


def _at_threshold(outcomes: Sequence[Outcome], limit: int, threshold: float) -> AtThreshold:
    kept = [sum(p >= threshold for p in (each.probabilities or ())[:limit]) for each in outcomes]
    found = [sum(outcome.hits[:n]) for n, outcome in zip(kept, outcomes, strict=True)]
    return AtThreshold(
        threshold,
        precision=sum(found) / sum(kept) if any(kept) else None,
        recall=fmean(n / outcome.wanted for n, outcome in zip(found, outcomes, strict=True)),
        suggestions=fmean(kept),
    )


def calibration(suggestions: Iterable[tuple[float, bool]]) -> tuple[Bin, ...]:
    """Sort suggestions, each a probability and whether it was right, into tenths."""
    bins = defaultdict(list)
    for probability, right in suggestions:
        bins[min(int(probability * _BINS), _BINS - 1)].append((probability, right))
    return tuple(
        Bin(fmean(p for p, _ in members), fmean(right for _, right in members), len(members))
        for _, members in sorted(bins.items())
    )


def calibration_error(bins: Sequence[Bin]) -> float:
    """Return the expected calibration error: the mean gap between promise and outcome."""
    return fmean([abs(each.probability - each.right) for each in bins], [b.count for b in bins])
