"""Telling what separates the values in a column's cells."""

import re
from collections.abc import Sequence

from keyco.formats.tabular.cell_lists import PRINTED, SOLR, are_printed_lists
from keyco.formats.tabular.columns import MACHINE_MADE
from keyco.formats.tabular.names import plain

# A column that only one exporter has, and what that exporter puts between values.
_OF_EXPORTERS = {
    "manualtags": ";",  # Zotero
    "eid": ";",  # Scopus
    "utuniquewosid": ";",
    "lensid": ";",
    "pubyear": ";",  # Dimensions
    "meshdescriptorname": "|",  # OpenAlex
}
_MARKS = ("||", "##", "^^", ";", "|")
_HEADING = re.compile(r"--|, \(?(ca?\.? ?)?\d{3,4}\??-")


def is_from_solr(name: str) -> bool:
    """HAL's exports come from Solr, whose fields of text are named `title_s` and the like."""
    return name.endswith("_s")


def separators(cells: Sequence[str], name: str, header: Sequence[str]) -> list[str]:
    """Return the separator of a column's cells, or two if it is in doubt, the likelier first.

    Return none if no cell shows any.
    """
    if MACHINE_MADE in header:
        return [";"]
    if are_printed_lists(cells):
        return [PRINTED]
    if is_from_solr(name) and any("," in cell for cell in cells):
        return [SOLR]
    counts = {mark: sum(_holds(cell, mark) for cell in cells) for mark in _MARKS}
    best, second = sorted(counts, key=lambda mark: -counts[mark])[:2]
    dspaces = name.startswith(("dc.", "dcterms.")) and "collection" in header
    if dspaces or (counts["||"] and name.startswith(("dc.", "dcterms."))):
        return ["||"]
    stated = next((mark for each in header if (mark := _OF_EXPORTERS.get(plain(each)))), "")
    if stated and (counts[stated] or not counts[best]):
        return [stated]
    if len(best) == 1 and counts[second] and 2 * counts[second] > counts[best]:
        return [best, second]
    if not counts[best] and 2 * sum(" / " in cell for cell in cells) > len(cells):
        return [";", " / "]
    rest = [cell for cell in cells if not _holds(cell, best) and "\n" not in cell]
    with_commas = sum("," in cell for cell in rest)
    several = len(cells) - len(rest)
    if not with_commas:
        return [best] if counts[best] else []
    best = best if counts[best] else ";"
    if with_commas < 2 * several or len(best) == 2:
        return [best]
    listing = _commas_separate(rest)
    if listing is None or (listing and several):
        return [best, ","]
    return ["," if listing else best]


def _holds(cell: str, mark: str) -> bool:
    return mark in (cell.replace("||", "") if mark == "|" else cell)


def _commas_separate(cells: Sequence[str]) -> bool | None:
    """Tell lists from inverted headings, such as `Models, Biological`. None if it cannot be."""
    with_commas = [cell for cell in cells if "," in cell]
    if all(_HEADING.search(cell) for cell in with_commas):
        return False
    parts = [[part.strip() for part in cell.split(",")] for cell in with_commas]
    later = [part for each in parts for part in each[1:] if part]
    # What ends an inverted heading does not start another, or stand alone.
    starts = {cell.partition(",")[0].strip().casefold() for cell in cells}
    recurring = sum(part.casefold() in starts for part in later)
    if recurring and 5 * recurring >= len(with_commas):
        return True
    if 5 * len(with_commas) <= len(cells):
        return False
    uncapitalised = 2 * sum(part[0].islower() for part in later) > len(later)
    long = len(later) > (1 if uncapitalised else 3) * len(cells)
    return True if long and not any(map(_HEADING.search, with_commas)) else None
