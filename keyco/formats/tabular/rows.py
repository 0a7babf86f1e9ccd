"""Rows of cells as records, for CSV, TSV and Excel alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from keyco.errors import KeycoError
from keyco.formats.entries import Columns, Place, ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.plain_text import title_and_abstract
from keyco.formats.raw_records import RawRecord, Scheme, given_abstract
from keyco.formats.tabular.cell_lists import SOLR, paired, split, unescaped
from keyco.formats.tabular.columns import (
    find_header,
    keyword_columns,
    mapping_problem,
    plain,
    unnumbered,
)
from keyco.formats.tabular.formulas import unguarded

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


def read_rows(
    rows: Iterable[Row], file: File, options: ReadOptions
) -> Iterator[RawRecord | Refusal]:
    filled = (row for row in rows if row.fault or any(map(str.strip, row.cells)))
    sample = list(islice(filled, _SAMPLE_ROWS))
    if not sample:
        return
    start, columns = find_header([row.cells for row in sample], options)
    problem = sample[start].fault or mapping_problem(columns, options)
    if problem or start == len(sample) - 1:
        place = Place(file.name, sample[start].position)
        yield Refusal(place, problem or "there is no row under the header", columns)
        return
    table = _Table(columns, sample[start + 1 :])
    for row in chain(sample[start + 1 :], filled):
        # Files joined end to end repeat their header.
        if [cell.strip("\ufeff") for cell in row.cells] != list(sample[start].cells):
            try:
                yield table.raw_record(row)
            except KeycoError as error:
                yield file.refusal(row.position, error)


def _is_from_solr(name: str) -> bool:
    """HAL's exports come from Solr, whose fields of text are named `title_s` and the like."""
    return name.endswith("_s")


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

    def raw_record(self, row: Row) -> RawRecord:
        self._check(row)
        cells = [*row.cells, *[""] * (self.width - len(row.cells))]
        value = {role: self._text(cells, place) for role, place in self.places.items()}
        if errors := _SPREADSHEET_ERRORS.intersection(value.values()):
            raise KeycoError(f"a cell holds the spreadsheet error {min(errors)}")
        title, abstract = value.get("title", ""), given_abstract(value.get("abstract", ""))
        if self.whole_text:
            title, abstract = title_and_abstract(abstract)
        marked = value.get(MACHINE_MADE, "").lower() not in ("", "no", "false", "0")
        schemes = [] if marked else self._schemes(cells, value.get("uris", ""))
        identifier, language = value.get("id", ""), value.get("language", "")
        return RawRecord(
            row.position, identifier, title, abstract, language, schemes, columns=self.columns
        )

    def _text(self, cells: Sequence[str], place: int) -> str:
        text = unguarded(cells[place]).strip()
        return unescaped(text) if _is_from_solr(self.columns.found[place]) else text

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
        if _is_from_solr(name) and any("," in cell for cell in cells):
            return SOLR
        if MACHINE_MADE in self.places or len(places) > 1 or any(";" in cell for cell in cells):
            return ";"
        if any("|" in cell for cell in cells):
            return "|"
        commas = [cell.count(",") for cell in cells if "\n" not in cell.strip()]
        return "," if sum(commas) > len(cells) and 2 * sum(map(bool, commas)) > len(cells) else ";"

    def _schemes(self, cells: Sequence[str], uris: str) -> list[Scheme]:
        main = self.columns.mapping.get("keyphrases", "")
        schemes = (
            [] if main or not uris else [Scheme(self.columns.mapping["uris"], paired([], uris))]
        )
        for name, places in self.keywords.items():
            separator = self.separators[name]
            labels = [item for p in places for item in split(unguarded(cells[p]), separator)]
            subjects = paired(labels, uris if name == main else "")
            schemes.append(Scheme(name, subjects, on_request=name != main))
        return schemes
