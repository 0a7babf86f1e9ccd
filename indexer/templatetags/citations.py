"""What a record's metadata says of it, for showing under its title."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from django import template

from indexer.forms.domains import language_name
from indexer.models import Domain, StoredRecord

register = template.Library()

MAX_AUTHORS = 6
MAX_SUBJECTS = 8
"""More subjects and class codes than this are folded away."""


class Link(NamedTuple):
    url: str
    host: str


@register.inclusion_tag("records/citation.html")
def citation(record: StoredRecord, domain: Domain) -> dict[str, object]:
    value = record.as_value()
    authors, source, year, links, subjects, classes = (
        value.metadata.get(name, ())
        for name in ("authors", "source", "year", "link", "keywords", "classes")
    )
    foreign = value.language not in ("", domain.language)
    return {
        "authors": authors[:MAX_AUTHORS],
        "other_authors": authors[MAX_AUTHORS:],
        "source": source[:1],
        "year": year[:1],
        "link": _first_web_link(links),
        "language": language_name(value.language) if foreign else "",
        "subjects": subjects,
        "classes": classes,
        "folded": len(subjects) + len(classes) > MAX_SUBJECTS,
    }


def _first_web_link(links: Iterable[str]) -> Link | None:
    """Any other scheme could run a script, or open a local file."""
    for link in map(str.strip, links):
        try:
            host = urlsplit(link).hostname
        except ValueError:
            continue
        if host and link.lower().startswith(("http://", "https://")):
            return Link(link, host)
    return None
