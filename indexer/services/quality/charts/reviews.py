"""Charts of what the indexers did with the suggestions."""

import math
from collections.abc import Sequence

from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from indexer.services.quality.acceptance import Period, Quality
from indexer.services.quality.charts.drawing import (
    Axis,
    Chart,
    Series,
    draw,
    number,
    round_ticks,
    share_axis,
)
from keyco.evaluation.curves import Bin, calibration_error


def review_charts(quality: Quality) -> list[Chart]:
    charts = [_shares(quality.periods), _times(quality.periods)]
    return [*charts, _calibration(quality.calibration)] if quality.calibration else charts


def _shares(periods: Sequence[Period]) -> Chart:
    return draw(
        _("Suggestions over time"),
        _("Each point sums up an equal run of reviews."),
        _time_axis(periods),
        share_axis(_("Share")),
        [
            Series(_("Keyphrases that were suggested"), [*enumerate(p.suggested for p in periods)]),
            Series(_("Suggestions accepted"), [*enumerate(p.accepted for p in periods)]),
        ],
    )


def _times(periods: Sequence[Period]) -> Chart:
    seconds = [round(period.seconds) for period in periods]
    return draw(
        _("Time per record"),
        _("The median of each run of reviews."),
        _time_axis(periods),
        Axis(_("Seconds"), round_ticks(max(5, *seconds)), number),
        [Series(_("Time per record"), [*enumerate(seconds)])],
    )


def _time_axis(periods: Sequence[Period]) -> Axis:
    last = len(periods) - 1
    ends = [localtime(period.end) for period in periods]
    one_day = ends[0].date() == ends[-1].date()
    pattern = "H:i" if one_day else "j M Y"
    return Axis(
        _("Time of review") if one_day else _("Date of review"),
        sorted({math.ceil(last * third / 3) for third in range(4)}),
        lambda position: date_format(ends[int(position)], pattern),
    )


def _calibration(bins: Sequence[Bin]) -> Chart:
    return draw(
        _("Can the percentages be believed?"),
        _("On average they are %(points)s points away from what the indexers decided.")
        % {"points": number(round(100 * calibration_error(bins), 1))},
        share_axis(_("Percentage shown")),
        share_axis(_("Share accepted")),
        [
            Series(_("Suggestions accepted"), [(each.probability, each.accuracy) for each in bins]),
            Series(_("As promised"), [(0, 0), (1, 1)], guide=True),
        ],
    )
