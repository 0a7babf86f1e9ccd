"""What automatic indexing would reach at each bar, by cross-validation.

Records with neighbouring ids tend to come from one journal issue or one series, and help each
other as a new record is seldom helped. So they are held out together, and unlike in an evaluation,
the model that answers for them has counted none of them.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from keyco.errors import KeycoError
from keyco.evaluation.held_out import FOLDS, HeldOut, sample
from keyco.evaluation.scoring import MAX_CROSS_VALIDATED
from keyco.learning.examples import as_it_might_arrive
from keyco.learning.model import DomainModel
from keyco.messages import Message
from keyco.methods import Options, suggest_all
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.suggestions import AUTO, Ranking

MIN_RECORDS = 100
MIN_PASSING = 20
"""With fewer records over a bar, their scores say too little to be shown."""
BARS = tuple(step / 20 for step in range(4, 19))
_BLOCK_SIZE = 36
_MAX_BLOCKS = 100


class Trial(NamedTuple):
    """What one record's automatic list promised, and what it reached."""

    expected_f1: float
    precision: float
    f1: float


@dataclass(frozen=True, slots=True)
class Reached:
    """Macro averages over some trials."""

    records: int
    expected_f1: float
    precision: float
    f1: float
    f1_lower_bound: float
    """The lower end of F1's 95 % confidence interval; 0 for a single record."""


@dataclass(frozen=True, slots=True)
class AtBar:
    min_f1: float
    share: float
    """Of the records, those that promise at least `min_f1`."""
    reached: Reached | None


def automatic_lists(model: DomainModel, records: Iterable[Record]) -> Iterator[Ranking]:
    """Yield each record's own-length list of approved keyphrases."""
    return suggest_all(model, records, limit=AUTO, options=Options(approved_only=True))


def check_size(records: int) -> None:
    if records < MIN_RECORDS:
        raise KeycoError(
            Message(
                "too few indexed records to tell how good automatic indexing would be: "
                "{needed} are needed, and there are {records}",
                needed=MIN_RECORDS,
                records=records,
            )
        )


def cross_validate(
    model: DomainModel, training: Iterable[Record], progress: Progress = silent
) -> list[Trial]:
    """Index the model's own records as if they were new: all of them, or up to 2,000."""
    records = [record for record in training if record.keyphrases]
    check_size(len(records))
    total = min(len(records), MAX_CROSS_VALIDATED)
    trials: list[Trial] = []
    for fold in folds_of(records):
        if len(trials) == total:
            break
        held_out = HeldOut(model, sample(fold, total - len(trials)), records)
        without = held_out.trained_without(
            {record.digest for record in fold}, lambda *_: progress(len(trials), total)
        )
        new = (as_it_might_arrive(case.record) for case in held_out.cases)
        rankings = automatic_lists(without, new)
        for case, ranking in zip(held_out.cases, rankings, strict=True):
            measures = case.reference.judge(ranking, AUTO).overall
            trials.append(Trial(ranking.expected_f1 or 0, measures.precision, measures.f1))
            progress(len(trials), total)
    return trials


def folds_of(records: Iterable[Record]) -> list[list[Record]]:
    """Cut the records into blocks of neighbouring ids, and deal those out to the folds."""
    ordered = sorted(records, key=lambda record: record.id)
    rounds = max(1, min(len(ordered) // _BLOCK_SIZE, _MAX_BLOCKS) // FOLDS)
    folds: list[list[Record]] = [[] for _ in range(FOLDS)]
    for place, record in enumerate(ordered):
        folds[place * rounds * FOLDS // len(ordered) % FOLDS].append(record)
    return folds


def at_bar(trials: Sequence[Trial], min_f1: float) -> AtBar:
    # An empty list promises 0, and never goes through.
    passing = [trial for trial in trials if trial.expected_f1 and trial.expected_f1 >= min_f1]
    enough = len(passing) >= MIN_PASSING
    return AtBar(min_f1, len(passing) / len(trials), reached_by(passing) if enough else None)


def reached_by(trials: Sequence[Trial]) -> Reached:
    expected, precision, f1 = zip(*trials, strict=True)
    margin = 1.96 * float(np.std(f1, ddof=1)) / math.sqrt(len(f1)) if len(f1) > 1 else 1
    lower_bound = max(fmean(f1) - margin, 0)
    return Reached(len(trials), fmean(expected), fmean(precision), fmean(f1), lower_bound)
