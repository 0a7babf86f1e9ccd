"""Charts of an evaluation."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from indexer.services.quality.charts.drawing import (
    Axis,
    Chart,
    Series,
    draw,
    number,
    round_ticks,
    share_axis,
)
from keyco.evaluation.curves import LIMITS, AtThreshold
from keyco.evaluation.results import AtLambda, Evaluation


def evaluation_charts(evaluation: Evaluation) -> list[Chart]:
    charts = [_precision_recall(evaluation)]
    charts += [
        _thresholds(method, result.thresholds)
        for method, result in evaluation.ranked
        if result.thresholds
    ]
    if sweeps := evaluation.sweeps:
        limit = sweeps.limit
        charts.append(_sweep(_("λ for topics"), "topiccorank-extract", sweeps.topics, limit))
        charts.append(_sweep(_("λ for keyphrases"), "topiccorank-assign", sweeps.keyphrases, limit))
    return charts


def _precision_recall(evaluation: Evaluation) -> Chart:
    curves = {method: result.curve for method, result in evaluation.ranked}
    points = [point for curve in curves.values() for point in curve]
    return draw(
        _("Precision and recall"),
        _("For lists of 1 to %(length)d suggestions, from left to right.") % {"length": LIMITS[-1]},
        share_axis(_("Recall"), max(point.recall for point in points)),
        share_axis(_("Precision"), max(point.precision for point in points)),
        [Series(name, [(p.recall, p.precision) for p in curve]) for name, curve in curves.items()],
    )


def _thresholds(method: str, points: Sequence[AtThreshold]) -> Chart:
    return draw(
        _("What a threshold gives"),
        _("If %(method)s keeps only the suggestions that score at least so much.")
        % {"method": method},
        Axis(_("Threshold"), [point.threshold for point in points], number),
        share_axis(_("Share")),
        [
            Series(_("Precision"), [(point.threshold, point.precision) for point in points]),
            Series(_("Recall"), [(point.threshold, point.recall) for point in points]),
        ],
    )


def _sweep(title: str, variant: str, points: Sequence[AtLambda], limit: int) -> Chart:
    return draw(
        title,
        _("At 0 only the other kind of vertex counts, at 1 only its own."),
        Axis("λ", round_ticks(1), number),
        share_axis(
            _("F1 at %(limit)d") % {"limit": limit}, max(max(p.f1, p.own_f1) for p in points)
        ),
        [
            Series("topiccorank", [(point.value, point.f1) for point in points]),
            Series(variant, [(point.value, point.own_f1) for point in points]),
        ],
    )
