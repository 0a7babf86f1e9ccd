"""Why a record was sent back, in the reader's language."""

from django import template

from indexer.translation import translated_result

register = template.Library()


@register.filter
def reason_text(stored: object) -> str:
    return str(translated_result(stored))
