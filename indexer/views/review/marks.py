"""A record's text, cut where suggestions begin and end."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from keyco.suggestions import Span


def marked(
    text: str, part: Span, spans: Mapping[str, Iterable[Span]], listed: Collection[str]
) -> SafeString:
    """Return a part of the text as HTML. Each piece names the keys whose spans cover it.

    Spans may overlap. A piece under a `listed` key is a <mark>; one that only the graph knows
    stays plain until it is pointed at.
    """
    first, last = part
    steps: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for key, occurrences in spans.items():
        for start, end in occurrences:
            if start < last and end > first:
                steps[max(start, first)][key] += 1
                steps[min(end, last)][key] -= 1
    covering: Counter[str] = Counter()
    pieces = []
    for start, end in pairwise(sorted({first, last, *steps})):
        covering += steps[start]
        pieces.append(_piece(text[start:end], list(covering), listed))
    return mark_safe("".join(pieces))


def _piece(text: str, keys: list[str], listed: Collection[str]) -> SafeString:
    if not keys:
        return escape(text)
    # The first key is the one that pointing at the piece lights: the latest to begin.
    keys = sorted(keys, key=lambda key: key in listed)[::-1]
    tag = "mark" if keys[0] in listed else "span"
    return format_html('<{0} data-keys="{1}">{2}</{0}>', tag, " ".join(keys), text)
