"""A record's text on a line of the Upkeep pages."""

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from indexer.models import StoredOmission

register = template.Library()

MAX_SHOWN = 2500
_LEAD = 300


@register.simple_tag
def marked_text(row: StoredOmission) -> dict[str, SafeString]:
    """Return the title and the abstract, with a <mark> where they hold the keyphrase.

    Of a long one, that is the part around the first such place.
    """
    title, abstract = row.record.plain_title, row.record.plain_abstract
    spans = row.reasons["spans"] if row.digest == row.record.digest else []
    shift = len(title) + 1
    return {
        "title": _marked(title, spans),
        "abstract": _marked(abstract, [(start - shift, end - shift) for start, end in spans]),
    }


def _marked(text: str, spans: list[tuple[int, int]]) -> SafeString:
    spans = sorted((start, end) for start, end in spans if 0 <= start < len(text))
    first = spans[0][0] - _LEAD if spans and spans[0][1] > MAX_SHOWN else 0
    last, at = first + MAX_SHOWN, first
    pieces = [("…" if first else "", "")]
    for start, end in spans:
        if at <= start < last:
            pieces.append((text[at:start], text[start:end]))
            at = end
    pieces.append((text[at:last] + ("…" if last < len(text) else ""), ""))
    return format_html_join("", "{}{}", ((plain, _mark(held)) for plain, held in pieces))


def _mark(text: str) -> str:
    return text and format_html("<mark>{}</mark>", text)
