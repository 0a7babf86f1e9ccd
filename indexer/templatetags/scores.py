"""Scores in templates."""

from django import template
from django.utils.formats import number_format

register = template.Library()


@register.filter
def percent(share: float | str | None, decimals: int = 1) -> str:
    """Write a share out of 100, rounded as the command line rounds it, or a dash for none."""
    return number_format(f"{100 * share:.{decimals}f}") if isinstance(share, int | float) else "–"
