"""Several keyphrases, or their URIs, in one cell of a table."""

import csv
import re
from collections.abc import Iterable, Sequence

from keyco.errors import KeycoError
from keyco.formats.annif import listed_uris

SOLR = r"(?<!\\),"
"""The separator in Solr's lists: a comma, unless a backslash makes it part of a value."""


def unescaped(text: str) -> str:
    """Return a value of Solr's without its backslashes."""
    return text.replace("\\,", ",")


def joined(items: Iterable[str]) -> str:
    """Put a list in one cell. An item that holds a semicolon or starts with a quote is quoted."""
    return "; ".join(
        '"{}"'.format(item.replace('"', '""')) if re.search('^"|;', item) else item
        for item in items
    )


def split(cell: str, separator: str) -> list[str]:
    """Undo `joined`. A line break separates too."""
    if separator == SOLR:
        return list(map(unescaped, re.split(SOLR, cell)))
    items = []
    for line in filter(None, cell.splitlines()):
        try:
            items += next(
                csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            items += line.split(separator)
    return items


def paired(labels: Sequence[str], cell: str) -> list[tuple[str, str]]:
    """Give labels the URIs that a cell lists, after semicolons or, as Annif does, spaces."""
    if not cell:
        return [(label, "") for label in labels if label.strip()]
    uris = split(cell, ";")
    if len(uris) == 1 and len(labels) != 1:
        uris = [uri for _, uri in listed_uris(cell)]
    if labels and len(uris) != len(labels):
        raise KeycoError(f"it has {len(labels)} keyphrases but {len(uris)} URIs")
    return list(zip(labels or [""] * len(uris), uris, strict=True))
