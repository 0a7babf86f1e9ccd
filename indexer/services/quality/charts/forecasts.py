"""The chart by which a manager chooses the automatic lane's bar."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from indexer.services.quality.charts.drawing import Axis, Chart, Series, draw, number, share_axis
from keyco.evaluation.forecast import AtBar


def forecast_chart(bars: Sequence[AtBar]) -> Chart:
    reached = [(bar.min_f1, bar.reached) for bar in bars if bar.reached]
    return draw(
        _("What each bar gives"),
        _("A higher bar lets fewer records through, and those are indexed better."),
        Axis(_("Bar"), [step / 10 for step in range(2, 10)], number),
        share_axis(_("Share")),
        [
            Series(_("Records that go through"), [(bar.min_f1, bar.share) for bar in bars]),
            Series(_("Precision"), [(bar, each.precision) for bar, each in reached]),
            Series(_("F1 to count on"), [(bar, each.f1_lower_bound) for bar, each in reached]),
        ],
    )
