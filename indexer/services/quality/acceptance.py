"""What a domain's reviews say about its suggestions."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from indexer.models import Domain, Review, StoredKeyphrase
from indexer.services.vocabulary.keyphrases import find
from indexer.services.vocabulary.names import redirected
from keyco.evaluation.curves import Bin, calibration
from keyco.keyphrases import Keyphrase

MAX_REVIEWS = 2000
"""Only the latest are read, so that the page stays quick however old the domain."""
MAX_PERIODS = 15
MAX_KEYPHRASES = 10


@dataclass(frozen=True, slots=True)
class Period:
    """A run of consecutive reviews. A share is None where there was nothing to count."""

    end: datetime
    reviews: int
    accepted: float | None
    """The share of the suggestions shown that were accepted."""
    suggested: float | None
    """The share of the final keyphrases that had been suggested."""
    seconds: float
    """The median time per record."""


@dataclass(frozen=True, slots=True)
class ErrorCount:
    """A keyphrase that went wrong `count` times `out_of` those it was shown, or chosen."""

    keyphrase: StoredKeyphrase
    count: int
    out_of: int


@dataclass(frozen=True, slots=True)
class Quality:
    total: Period
    periods: tuple[Period, ...]
    calibration: tuple[Bin, ...]
    rejected: tuple[ErrorCount, ...]
    missed: tuple[ErrorCount, ...]


_Use = tuple[int, str, bool]
"""A keyphrase's id, its label at the time, and whether it went wrong."""


def quality_of(domain: Domain) -> Quality | None:
    """Sum up the reviews that stand, if there are any."""
    # A review without a method came through the API, and was shown nothing here.
    latest = Review.objects.standing_in(domain).exclude(method="").reverse()[:MAX_REVIEWS]
    reviews = list(latest.only("finished_at", "seconds", "method", "shown", "chosen"))[::-1]
    if not reviews:
        return None
    shown = (each for review in reviews for each in review.shown if each["keyphrase"])
    chosen = (each for review in reviews for each in review.chosen)
    return Quality(
        total=_period(reviews),
        periods=tuple(map(_period, _runs(reviews))),
        calibration=calibration(
            (each["score"], each["verdict"] == "accepted")
            for review in reviews
            if review.method == "learned"
            for each in review.shown
        ),
        rejected=_worst(
            domain, ((e["keyphrase"], e["label"], e["verdict"] == "rejected") for e in shown)
        ),
        missed=_worst(domain, ((e["keyphrase"], e["label"], not e["suggested"]) for e in chosen)),
    )


def _runs(reviews: Sequence[Review]) -> list[Sequence[Review]]:
    """Cut into runs of equal size, which are equally reliable, as days or weeks would not be."""
    count = min(MAX_PERIODS, len(reviews))
    bounds = [math.ceil(run * len(reviews) / count) for run in range(count + 1)]
    return [reviews[bounds[run] : bounds[run + 1]] for run in range(count)]


def _period(reviews: Sequence[Review]) -> Period:
    return Period(
        end=reviews[-1].finished_at,
        reviews=len(reviews),
        accepted=_share([e["verdict"] == "accepted" for review in reviews for e in review.shown]),
        suggested=_share([e["suggested"] for review in reviews for e in review.chosen]),
        seconds=median(review.seconds for review in reviews),
    )


def _share(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None


def _worst(domain: Domain, uses: Iterable[_Use]) -> tuple[ErrorCount, ...]:
    tally = Counter(uses)
    current = _current_ids(domain, {pk: label for pk, label, _ in tally})
    wrong, every = Counter[int](), Counter[int]()
    for (pk, _, went_wrong), count in tally.items():
        if pk in current:
            every[current[pk]] += count
            wrong[current[pk]] += count * went_wrong
    worst = sorted(+wrong, key=lambda pk: (-wrong[pk], every[pk], pk))[:MAX_KEYPHRASES]
    rows = StoredKeyphrase.objects.in_bulk(worst)
    return tuple(ErrorCount(rows[pk], wrong[pk], every[pk]) for pk in worst if pk in rows)


def _current_ids(domain: Domain, labels: dict[int, str]) -> dict[int, int]:
    """Follow merges. Those of release 1 deleted a keyphrase, which its label now finds."""
    current = redirected(labels)
    for pk in labels.keys() - current.keys():
        if labels[pk] and (row := find(domain, Keyphrase(labels[pk]))):
            current[pk] = row.pk
    return current
