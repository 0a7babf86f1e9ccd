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
_DOUBLED_MARKS = ("||", "##", "^^")
"""No heading holds these, so no other mark casts doubt on them."""
_MARKS = (*_DOUBLED_MARKS, ";", "|")
_HEADING = re.compile(r"--|, \(?(ca?\.? ?)?\d{3,4}\??-")
"""A subdivision or a person's dates: the commas beside them belong to the heading."""

# These thresholds are judgements, not fitted values. Between them, the user is asked.
_RIVAL_SHARE = 1 / 2
"""A mark in more than this share as many cells as the commonest is too frequent for a stray."""
_COMMA_EXCESS = 2
"""Headings hold commas too, so these rival a mark only in this many times as many cells."""
_INVERTED_SHARE = 1 / 5
"""Up to this share of cells with a comma is put down to inverted headings. Lists give more."""
_RECURRING_SHARE = 1 / 5
"""Parts after a comma that also start a cell, per cell with a comma, that are past coincidence."""
_INVERTED_PARTS = 3
"""The most that follow a heading's first part, as in `Leukemia, Myeloid, Chronic, Atypical`."""
_INVERTED_LOWER_CASE_PARTS = 1
"""The same in lower case, where a heading seldom has a second qualifier: `Art, modern`."""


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
    if best in _DOUBLED_MARKS and counts[best]:
        return [best]
    if counts[second] > _RIVAL_SHARE * counts[best]:
        return [best, second]
    if counts[best]:
        return _against_commas(cells, best)
    if _most([" / " in cell for cell in cells]):  # It may as well join a heading's parts.
        return [";", " / "]
    has_commas = any("," in cell and "\n" not in cell for cell in cells)
    return _against_commas(cells, ";") if has_commas else []


def _against_commas(cells: Sequence[str], mark: str) -> list[str]:
    """Return the mark, the comma or both, judging by the cells that the mark leaves whole."""
    whole = [cell for cell in cells if not _holds(cell, mark) and "\n" not in cell]
    divided = len(cells) - len(whole)
    if sum("," in cell for cell in whole) < _COMMA_EXCESS * divided:
        return [mark]
    are_lists = _commas_separate(whole)
    if are_lists is None or (are_lists and divided):
        return [mark, ","]
    return ["," if are_lists else mark]


def _most(flags: Sequence[bool]) -> bool:
    return sum(flags) > len(flags) / 2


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
    if recurring / len(with_commas) >= _RECURRING_SHARE:
        return True
    if len(with_commas) / len(cells) <= _INVERTED_SHARE:
        return False
    in_lower_case = _most([part[0].islower() for part in later])
    most_parts = _INVERTED_LOWER_CASE_PARTS if in_lower_case else _INVERTED_PARTS
    too_long_for_headings = len(later) > most_parts * len(cells)
    return True if too_long_for_headings and not any(map(_HEADING.search, with_commas)) else None
