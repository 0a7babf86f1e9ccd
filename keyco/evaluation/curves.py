"""What a longer list or a higher threshold would give, and whether scores can be believed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from keyco.evaluation.metrics import JudgedRanking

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
class AtOwnLength:
    """Macro averages, where each list ends at the peak of its expected F1."""

    precision: float
    recall: float
    f1: float
    suggestions: float
    """The lists' mean length."""


@dataclass(frozen=True, slots=True)
class Bin:
    """Suggestions of about the same probability."""

    probability: float
    accuracy: float
    """The share of them that were right."""
    count: int


def precision_recall(judged: Sequence[JudgedRanking]) -> tuple[AtLimit, ...]:
    """Return macro precision and recall for lists of each of the `LIMITS`."""
    points = []
    for limit in LIMITS:
        found = [sum(ranking.hits[:limit]) for ranking in judged]
        points.append(AtLimit(limit, fmean(found) / limit, _recall(found, judged)))
    return tuple(points)


def at_own_length(judged: Sequence[JudgedRanking]) -> AtOwnLength | None:
    """Return nothing if the scores are not probabilities."""
    if all(ranking.own_length is None for ranking in judged):
        return None
    lists = [(sum(r.hits[: r.own_length]), r.own_length or 0, r.wanted) for r in judged]
    return AtOwnLength(
        precision=fmean(found / max(length, 1) for found, length, _ in lists),
        recall=fmean(found / wanted for found, _, wanted in lists),
        f1=fmean(2 * found / (length + wanted) for found, length, wanted in lists),
        suggestions=fmean(length for _, length, _ in lists),
    )


def by_threshold(judged: Sequence[JudgedRanking]) -> tuple[AtThreshold, ...]:
    """Return what each threshold leaves of the lists; nothing if scores are not probabilities."""
    if all(ranking.probabilities is None for ranking in judged):
        return ()
    return tuple(_at_threshold(judged, threshold) for threshold in THRESHOLDS)


def _at_threshold(judged: Sequence[JudgedRanking], threshold: float) -> AtThreshold:
    kept = [
        sum(p >= threshold for p in (each.probabilities or ())[: each.limit]) for each in judged
    ]
    found = [sum(ranking.hits[:n]) for n, ranking in zip(kept, judged, strict=True)]
    return AtThreshold(
        threshold,
        precision=sum(found) / sum(kept) if any(kept) else None,
        recall=_recall(found, judged),
        suggestions=fmean(kept),
    )


def _recall(found: Sequence[int], judged: Sequence[JudgedRanking]) -> float:
    return fmean(count / ranking.wanted for count, ranking in zip(found, judged, strict=True))


def calibration(suggestions: Iterable[tuple[float, bool]]) -> tuple[Bin, ...]:
    """Sort suggestions, each a probability and whether it was right, into tenths."""
    bins = defaultdict(list)
    for probability, hit in suggestions:
        bins[min(int(probability * _BINS), _BINS - 1)].append((probability, hit))
    return tuple(
        Bin(fmean(p for p, _ in members), fmean(hit for _, hit in members), len(members))
        for _, members in sorted(bins.items())
    )


def calibration_error(bins: Sequence[Bin]) -> float:
    """Return the expected calibration error: the mean gap between probability and accuracy."""
    return fmean([abs(b.probability - b.accuracy) for b in bins], [b.count for b in bins])
