"""The options of an automatic run."""

from django import forms
from django.utils.translation import gettext_lazy as _


class RunForm(forms.Form):
    min_f1 = forms.FloatField(
        label=_("Bar"),
        help_text=_("From 0 to 1: the expected F1 that a record must promise."),
        min_value=0,
        max_value=1,
    )
    sample = forms.FloatField(
        label=_("Sample"),
        help_text=_("From 0 to 1: the share of those records that stays in the queue, as a check."),
        min_value=0,
        max_value=1,
    )
