"""A row's cells as a record's metadata."""

import re
from collections.abc import Sequence

from keyco.formats.entries import Columns
from keyco.formats.imprints import doi_link
from keyco.formats.tabular.cell_lists import PRINTED, SOLR, are_printed_lists, split
from keyco.formats.tabular.names import OF_CLASSES, stem_and_language
from keyco.formats.tabular.separators import is_from_solr

_LISTS = ("authors", "classes")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_AUTHORITY = re.compile(r"(.+?)::(.+)::-?\d+")
_WITH_INITIALS = re.compile(r"[^,]+ [A-Z][A-Z.-]{0,7}( Jr| \d[a-z]{2})?\.?, [^,]+ ")


def of_row(columns: Columns, cells: Sequence[str]) -> dict[str, list[str]]:
    """Return a row's metadata, but for the keywords, which `KeywordFields` splits."""
    kept: dict[str, list[str]] = {}
    for place, name in columns.metadata.items():
        if (cell := cells[place]) and name != "keywords":
            kept.setdefault(name, []).extend(_values(name, columns.found[place], cell))
            if name == "year" and len(cell) > len("2020.0"):  # A whole date
                kept.setdefault(columns.found[place], [cell])
    return kept


def _values(name: str, column: str, cell: str) -> list[str]:
    """Return what a cell of a column says for the metadata of that name."""
    if is_from_solr(column):
        items = split(cell, SOLR)
    elif "||" in cell:
        items = [without_authority(item)[0] for item in cell.split("||")]
    elif "^^" in cell and name != column:  # Omeka
        items = cell.split("^^")
    elif name == column and name not in (*_LISTS, "year", "link"):
        return [cell]
    elif name in _LISTS:
        items = _listed(without_authority(cell)[0])
    else:
        items = [cell]
    if name == "year":
        return [match[0] if (match := _YEAR.search(item)) else item for item in items]
    if name == "link":
        return [doi_link(item) if item.startswith(("10.", "doi:")) else item for item in items]
    if name == "classes" and (scheme := OF_CLASSES[stem_and_language(column)[0]]):
        return [f"{scheme}: {item.strip()}" for item in items if item.strip()]
    return items


def without_authority(value: str) -> tuple[str, str]:
    """Part DSpace's `value::authority::confidence` into the value and the authority's key."""
    match = _AUTHORITY.fullmatch(value.strip()) if "::" in value else None
    return (match[1], match[2]) if match else (value, "")


def _listed(cell: str) -> list[str]:
    if are_printed_lists([cell]):
        return split(cell, PRINTED)
    if _WITH_INITIALS.match(cell):  # PubMed's `Roe J, Doe AB.`, and Scopus's `Roe J., Doe A.B.`
        return re.split(", |; ", cell if "." in cell.partition(",")[0] else cell.removesuffix("."))
    return split(cell, "|" if "|" in cell else ";")
