"""Rows of cells as records, for CSV, TSV and Excel alike."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from keyco.errors import KeycoError
from keyco.formats.annif import listed_uris
from keyco.formats.columns import column, keyword_columns, plain, understand, unnumbered
from keyco.formats.drafts import Draft, Scheme, Subject
from keyco.formats.entries import Columns, Place, ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.formulas import unguarded
from keyco.formats.plain_text import title_and_abstract

HEADER_WITHIN = 30
"""How many rows may hold the header, after a title or notes."""
MACHINE_MADE = "machine_made"
"""The column in which keyco marks a row's keyphrases as suggestions."""

_SAMPLE_ROWS = 200
_SPREADSHEET_ERRORS = frozenset(("#NAME?", "#NOM?", "#REF!", "#VALUE!", "#VALEUR!", "#N/A"))


@dataclass(frozen=True, slots=True)
class Row:
    """The cells of a row, and what is wrong with it, if anything."""

    position: str
    cells: Sequence[str]
    fault: str = ""
    unended: bool = False
    """The file stops in this row, with no line break."""


def find_header(rows: Sequence[Row], options: ReadOptions) -> tuple[int, Columns]:
    """Return the row that reads best as a header, or else the fullest, with its columns."""
    headers = [understand(row.cells, options) for row in rows[:HEADER_WITHIN]]
    if not headers:
        return 0, Columns((), {})
    return max(enumerate(headers), key=lambda pair: header_quality(pair[1]))


def header_quality(columns: Columns) -> tuple[int, int]:
    if {"title", "abstract"} & set(columns.mapping):
        return len(columns.mapping), 0
    return 0, sum(map(bool, columns.found))


def read_rows(rows: Iterable[Row], file: File, options: ReadOptions) -> Iterator[Draft | Refusal]:
    filled = (row for row in rows if row.fault or any(map(str.strip, row.cells)))
    sample = list(islice(filled, _SAMPLE_ROWS))
    if not sample:
        return
    start, columns = find_header(sample, options)
    if problem := sample[start].fault or _mapping_problem(columns, options):
        yield Refusal(Place(file.name, sample[start].position), problem, columns)
        return
    table = _Table(columns, sample[start + 1 :])
    for row in chain(sample[start + 1 :], filled):
        # Files joined end to end repeat their header.
        if [cell.strip("\ufeff") for cell in row.cells] != list(sample[start].cells):
            try:
                yield table.draft(row)
            except KeycoError as error:
                yield file.refusal(row.position, error)


def joined(items: Iterable[str]) -> str:
    """Put a list in one cell. An item that holds a semicolon or starts with a quote is quoted."""
    return "; ".join(
        '"{}"'.format(item.replace('"', '""')) if re.search('^"|;', item) else item
        for item in items
    )


def _split(cell: str, separator: str) -> list[str]:
    items = []
    for line in filter(None, cell.splitlines()):
        try:
            items += next(
                csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            items += line.split(separator)
    return items


def _mapping_problem(columns: Columns, options: ReadOptions) -> str:
    names = ", ".join(name[:40] for name in columns.found[:40] if name)
    for name in options.columns.values():
        if name and not column(columns.found, name):
            return f"there is no column {name!r}; the columns are: {names}"
    if not header_quality(columns)[0]:
        return f"no title or abstract column among: {names}; name it with --column title=NAME"
    for role, name in columns.mapping.items():
        if role != "keyphrases" and columns.found.count(name) > 1:
            return f"several columns are named {name!r}; rename all but one"
    return ""


class _Table:
    def __init__(self, columns: Columns, sample: Sequence[Row]) -> None:
        self.columns = columns
        self.width = max(place for place, name in enumerate(columns.found, 1) if name)
        self.places = {role: columns.found.index(name) for role, name in columns.mapping.items()}
        if MACHINE_MADE in columns.found:
            self.places[MACHINE_MADE] = columns.found.index(MACHINE_MADE)
        self.keywords = {name: self._series(name) for name in keyword_columns(columns)}
        self.separators = {name: self._separator(name, sample) for name in self.keywords}
        abstract = plain(columns.mapping.get("abstract", ""))
        self.whole_text = "title" not in self.places and abstract in ("text", "texte")

    def draft(self, row: Row) -> Draft:
        self._check(row)
        cells = [*row.cells, *[""] * (self.width - len(row.cells))]
        value = {role: unguarded(cells[place]).strip() for role, place in self.places.items()}
        if errors := _SPREADSHEET_ERRORS.intersection(value.values()):
            raise KeycoError(f"a cell holds the spreadsheet error {min(errors)}")
        title, abstract = value.get("title", ""), value.get("abstract", "")
        if self.whole_text:
            title, abstract = title_and_abstract(abstract)
        marked = value.get(MACHINE_MADE, "").lower() not in ("", "no", "false", "0")
        schemes = [] if marked else self._schemes(cells, value.get("uris", ""))
        identifier, language = value.get("id", ""), value.get("language", "")
        return Draft(
            row.position, identifier, title, abstract, language, schemes, columns=self.columns
        )

    def _check(self, row: Row) -> None:
        if row.fault:
            raise KeycoError(row.fault)
        if any(map(str.strip, row.cells[len(self.columns.found) :])):
            raise KeycoError("it has more cells than the header; is a separator left unquoted?")
        if row.unended and (len(row.cells) < self.width or row.cells[-1].endswith(("> ", "; "))):
            raise KeycoError("the file breaks off in this row")

    def _series(self, name: str) -> list[int]:
        """Find a keyword field's columns: one name, repeated or numbered, is one field."""
        found = enumerate(self.columns.found)
        return [place for place, other in found if unnumbered(other) == unnumbered(name)]

    def _separator(self, name: str, sample: Sequence[Row]) -> str:
        """Tell what separates a column's keywords. A comma may also be part of a heading."""
        places = self.keywords[name]
        cells = [row.cells[p] for row in sample for p in places if p < len(row.cells)]
        cells = [cell for cell in cells if cell.strip()]
        if MACHINE_MADE in self.places or len(places) > 1 or any(";" in cell for cell in cells):
            return ";"
        if any("|" in cell for cell in cells):
            return "|"
        commas = [cell.count(",") for cell in cells if "\n" not in cell.strip()]
        return "," if sum(commas) > len(cells) and 2 * sum(map(bool, commas)) > len(cells) else ";"

    def _schemes(self, cells: Sequence[str], uris: str) -> list[Scheme]:
        main = self.columns.mapping.get("keyphrases", "")
        schemes = (
            [] if main or not uris else [Scheme(self.columns.mapping["uris"], _paired([], uris))]
        )
        for name, places in self.keywords.items():
            separator = self.separators[name]
            labels = [item for p in places for item in _split(unguarded(cells[p]), separator)]
            subjects = _paired(labels, uris if name == main else "")
            schemes.append(Scheme(name, subjects, on_request=name != main))
        return schemes


def _paired(labels: Sequence[str], cell: str) -> list[Subject]:
    if not cell:
        return [(label, "") for label in labels if label.strip()]
    uris = _split(cell, ";")
    if len(uris) == 1 and len(labels) != 1:
        uris = [uri for _, uri in listed_uris(cell)]
    if labels and len(uris) != len(labels):
        raise KeycoError(f"it has {len(labels)} keyphrases but {len(uris)} URIs")
    return list(zip(labels or [""] * len(uris), uris, strict=True))
