"""The rows of a table as records, for CSV, TSV and Excel alike."""

from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice

from keyco.errors import KeycoError
from keyco.formats.entries import Doubt, Place, ReadOptions, Refusal, Table, Unreadable
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord
from keyco.formats.tabular import metadata
from keyco.formats.tabular.cells import CellReader
from keyco.formats.tabular.columns import mapping_problem, understand
from keyco.formats.tabular.headers import header_among
from keyco.formats.tabular.keyword_fields import KeywordFields
from keyco.formats.tabular.rows import Row, Sheet
from keyco.formats.tabular.texts import TextFields
from keyco.messages import Message

_SAMPLE_ROWS = 200
"""How many rows decide on the header and the separators. They are held in memory."""


def read_sheet(sheet: Sheet, file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    rows = dropwhile(lambda row: row.number < (options.header_row or 0), sheet.rows)
    sample = list(islice((row for row in rows if not row.is_empty), _SAMPLE_ROWS))
    if not sample:
        return
    place = Place(file.name, sheet.name and Message("sheet {name}", name=sheet.name))
    start = 0 if options.header_row else header_among(sample, place, options)
    header, body = sample[start], sample[start + 1 :]
    names = ["", *header.cells] if _has_row_names(header, body) else header.cells
    columns = understand(names, body[0].cells if body else (), options)
    table = Table(place, header.number, columns, sheet.delimiter, rows_above=header.number - 1)
    problem = header.fault or mapping_problem(columns, options)
    if options.header_row not in (None, header.number):
        problem = Message(
            "row {number} is empty, so it cannot be the header", number=options.header_row
        )
    if problem or not body:
        reason = problem or Message("there is no row under the header")
        yield Refusal(Place(file.name, sheet.position(header.number)), reason, table)
        return
    reader = _RowReader(table, body, options)
    previous = header
    for row in chain(body, rows):
        if row.is_empty:
            continue
        table.empty_rows += row.number - previous.number - previous.lines
        previous = row
        position = sheet.position(row.number)
        if row.cells == header.cells:  # Files joined end to end repeat their header.
            table.repeated_headers += 1
            continue
        if row.cells and row.cells[0] in header.cells and set(row.cells) == set(header.cells):
            raise Unreadable(
                Message(
                    "another table starts here, with its columns in another order; save it apart"
                ),
                position,
            )
        try:
            yield reader.raw_record(row, position)
        except Doubt:
            raise
        except KeycoError as error:
            yield file.refusal(position, error)


def _has_row_names(header: Row, body: Sequence[Row]) -> bool:
    """R's `write.table` numbers the rows, in a first column that the header leaves out."""
    numbered = all(len(r.cells) == len(header.cells) + 1 and r.cells[0].isdigit() for r in body)
    return numbered and len(body) > 1 and any(row.cells[-1] for row in body) and header.quoted


class _RowReader:
    """Makes a record of what a row's texts, metadata and keyword fields give."""

    def __init__(self, table: Table, sample: Sequence[Row], options: ReadOptions) -> None:
        self.table = table
        self.cell_reader = CellReader(table, sample)
        self.text_fields = TextFields(table.columns, options.language)
        self.keyword_fields = KeywordFields(table, sample, options)

    def raw_record(self, row: Row, position: str) -> RawRecord:
        table, cells = self.table, self.cell_reader.cells(row)
        stated_language = self._value("language", cells).partition("|")[0]
        title, abstract, language, other_versions = self.text_fields.texts(cells, stated_language)
        table.kept |= {p: name for p, name in table.columns.metadata.items() if cells[p]}
        described = metadata.of_row(table.columns, cells)
        schemes, keywords = (
            ([], [])
            if self.cell_reader.is_machine_made(cells)
            else self.keyword_fields.subjects(cells, self._value("uris", cells))
        )
        kept: dict[str, list[str]] = {}
        for name, values in (*other_versions.items(), *described.items(), ("keywords", keywords)):
            kept.setdefault(name, []).extend(values)
        self.cell_reader.note_unread(row, cells)
        identifier = self._value("id", cells)
        return RawRecord(
            position, identifier, title, abstract, language, schemes, table=table, metadata=kept
        )

    def _value(self, role: str, cells: Sequence[str]) -> str:
        return next((cells[p] for p in self.table.columns.roles.get(role, ()) if cells[p]), "")
