"""What a domain's reviews say about its suggestions."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from indexer.models import Domain, Review, StoredKeyphrase
from indexer.services.quality.outcomes import Identity, Outcome, outcomes_of
from keyco.evaluation.curves import Bin, calibration

MAX_REVIEWS = 2000
"""Only the latest are read, so that the page stays quick however old the domain."""
MAX_PERIODS = 15
MAX_KEYPHRASES = 10


@dataclass(frozen=True, slots=True)
class Period:
    """Consecutive reviewed records. A share is None where there was nothing to count."""

    end: datetime
    records: int
    accepted: float | None
    """The share of the suggestions shown that were accepted."""
    suggested: float | None
    """The share of the final keyphrases that had been suggested."""
    seconds: float
    """The median time per record."""


@dataclass(frozen=True, slots=True)
class ErrorCount:
    """A keyphrase rejected `count` times `out_of` those shown, or missed out of those chosen."""

    label: str
    keyphrase: int | None
    """None for an extracted phrase."""
    count: int
    out_of: int


@dataclass(frozen=True, slots=True)
class Quality:
    total: Period
    periods: tuple[Period, ...]
    calibration: tuple[Bin, ...]
    rejected: tuple[ErrorCount, ...]
    missed: tuple[ErrorCount, ...]


def quality_of(domain: Domain) -> Quality | None:
    """Sum up the reviews that stand, if there are any."""
    # A review without a method came through the API, and was shown nothing here.
    latest = Review.objects.standing_in(domain).exclude(method="").reverse()[:MAX_REVIEWS]
    outcomes = outcomes_of(domain, list(latest.defer("uses_before", "uses_after"))[::-1])
    if not outcomes:
        return None
    shown = [pair for outcome in outcomes for pair in outcome.shown.items()]
    chosen = [pair for outcome in outcomes for pair in outcome.chosen.items()]
    labels = {identity: each.label for identity, each in shown}
    return Quality(
        total=_period(outcomes),
        periods=tuple(map(_period, _equal_parts(outcomes))),
        calibration=calibration(
            (each.probability, each.verdict == "accepted")
            for _, each in shown
            if each.probability is not None
        ),
        rejected=_worst([(key, each.verdict == "rejected") for key, each in shown], labels),
        missed=_worst([(key, not suggested) for key, suggested in chosen], labels),
    )


def _equal_parts(outcomes: Sequence[Outcome]) -> list[Sequence[Outcome]]:
    """Cut into parts of equal size, which are equally reliable, as days or weeks would not be."""
    count = min(MAX_PERIODS, len(outcomes))
    bounds = [math.ceil(part * len(outcomes) / count) for part in range(count + 1)]
    return [outcomes[bounds[part] : bounds[part + 1]] for part in range(count)]


def _period(outcomes: Sequence[Outcome]) -> Period:
    shown = [each for outcome in outcomes for each in outcome.shown.values()]
    return Period(
        end=outcomes[-1].finished_at,
        records=len(outcomes),
        accepted=_share([each.verdict == "accepted" for each in shown]),
        suggested=_share([was for outcome in outcomes for was in outcome.chosen.values()]),
        seconds=median(outcome.seconds for outcome in outcomes),
    )


def _share(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None


def _worst(
    cases: Sequence[tuple[Identity, bool]], labels: Mapping[Identity, str]
) -> tuple[ErrorCount, ...]:
    """Return those that went wrong most often, given whether each case did."""
    every = Counter(identity for identity, _ in cases)
    wrong = Counter(identity for identity, went_wrong in cases if went_wrong)
    worst = sorted(wrong, key=lambda each: (-wrong[each], every[each]))[:MAX_KEYPHRASES]
    rows = StoredKeyphrase.objects.filter(pk__in=[pk for pk in worst if isinstance(pk, int)])
    names: dict[Identity, str] = {row.pk: str(row) for row in rows}
    return tuple(
        ErrorCount(
            names.get(each) or labels.get(each, str(each)),
            each if isinstance(each, int) else None,
            wrong[each],
            every[each],
        )
        for each in worst
    )
