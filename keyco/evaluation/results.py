"""What an evaluation found. Every score is a share, from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyco.evaluation.curves import (
    AtLimit,
    AtOwnLength,
    AtThreshold,
    at_own_length,
    by_threshold,
    precision_recall,
)
from keyco.evaluation.metrics import JudgedRanking, Measures, average
from keyco.evaluation.significance import Comparison
from keyco.suggestions import Limit


@dataclass(frozen=True, slots=True)
class MethodResult:
    overall: Measures
    present: Measures | None
    absent: Measures | None
    curve: tuple[AtLimit, ...]
    thresholds: tuple[AtThreshold, ...]
    own_length: AtOwnLength | None = None


@dataclass(frozen=True, slots=True)
class AtLambda:
    """F1 with one λ at `value`, and the other as the model has it."""

    value: float
    f1: float
    """Of `topiccorank`."""
    own_f1: float
    """Of the variant that takes only this λ's kind of vertex."""


@dataclass(frozen=True, slots=True)
class Sweeps:
    records: int
    topics: tuple[AtLambda, ...]
    keyphrases: tuple[AtLambda, ...]
    limit: int = 10


@dataclass(frozen=True, slots=True)
class Evaluation:
    records: int
    cross_validated: int
    """How many of them are among the model's own training records."""
    limit: Limit
    absent_share: float
    """Of all the reference keyphrases, those that their record's text does not hold."""
    methods: dict[str, MethodResult]
    comparisons: tuple[Comparison, ...]
    sweeps: Sweeps | None = None

    @property
    def ranked(self) -> list[tuple[str, MethodResult]]:
        """The methods, best F1 first."""
        return sorted(self.methods.items(), key=lambda item: (-item[1].overall.f1, item[0]))


def sum_up(judged: Sequence[JudgedRanking]) -> MethodResult:
    present = [ranking.present for ranking in judged if ranking.present]
    absent = [ranking.absent for ranking in judged if ranking.absent]
    return MethodResult(
        overall=average([ranking.overall for ranking in judged]),
        present=average(present) if present else None,
        absent=average(absent) if absent else None,
        curve=precision_recall(judged),
        thresholds=by_threshold(judged),
        own_length=at_own_length(judged),
    )
