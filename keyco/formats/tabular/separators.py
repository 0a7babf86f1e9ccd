"""Telling what separates the values in a column's cells."""

import re
from collections.abc import Sequence
from typing import NamedTuple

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


class Exporter(NamedTuple):
    """What a header says about the program that wrote the table."""

    is_keyco: bool
    may_be_dspace: bool
    separator: str
    """What it puts between values, if that is known."""


def exporter_of(header: Sequence[str]) -> Exporter:
    known = (_OF_EXPORTERS.get(plain(name)) for name in header)
    return Exporter(MACHINE_MADE in header, "collection" in header, next(filter(None, known), ""))


def is_from_solr(name: str) -> bool:
    """HAL's exports come from Solr, whose fields of text are named `title_s` and the like."""
    return name.endswith("_s")


def separators(cells: Sequence[str], name: str, exporter: Exporter) -> list[str]:
    """Return the separator of a column's cells, or two if it is in doubt, the likelier first.

    Return none if no cell shows any.
    """
    if exporter.is_keyco:
        return [";"]
    if are_printed_lists(cells):
        return [PRINTED]
    if is_from_solr(name) and any("," in cell for cell in cells):
        return [SOLR]
    counts = {mark: sum(_holds(cell, mark) for cell in cells) for mark in _MARKS}
    best, second = sorted(counts, key=lambda mark: -counts[mark])[:2]
    if name.startswith(("dc.", "dcterms.")) and (exporter.may_be_dspace or counts["||"]):
        return ["||"]
    if exporter.separator and (counts[exporter.separator] or not counts[best]):
        return [exporter.separator]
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
    """Tell lists from inverted headings, such as `Models, Biological`. None if in doubt."""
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
