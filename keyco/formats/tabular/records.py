"""The rows of a table as records, for CSV, TSV and Excel alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile

from keyco.errors import KeycoError
from keyco.formats.entries import Doubt, Place, ReadOptions, Refusal, Table, Unreadable
from keyco.formats.files import File
from keyco.formats.multilingual import describe
from keyco.formats.plain_text import title_and_abstract
from keyco.formats.raw_records import RawRecord, given_abstract
from keyco.formats.tabular import metadata
from keyco.formats.tabular.cell_lists import PLACEHOLDERS, unescaped
from keyco.formats.tabular.columns import MACHINE_MADE, mapping_problem, understand
from keyco.formats.tabular.formulas import unguarded
from keyco.formats.tabular.headers import header_among
from keyco.formats.tabular.keyword_fields import KeywordFields
from keyco.formats.tabular.names import plain, stem_and_language
from keyco.formats.tabular.rows import Row, Sheet
from keyco.formats.tabular.separators import is_from_solr
from keyco.messages import Message

_SAMPLE_ROWS = 200
_SPREADSHEET_ERRORS = frozenset(("#NAME?", "#NOM?", "#REF!", "#VALUE!", "#VALEUR!", "#N/A"))


def read_sheet(sheet: Sheet, file: File, options: ReadOptions) -> Iterator[RawRecord | Refusal]:
    rows = dropwhile(lambda row: row.number < (options.header_row or 0), sheet.rows)
    sample: list[Row] = []
    for row in rows:
        if not row.is_empty:
            sample.append(row)
            if len(sample) == _SAMPLE_ROWS:
                break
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
    def __init__(self, table: Table, sample: Sequence[Row], options: ReadOptions) -> None:
        self.table = table
        self.options = options
        self.columns = columns = table.columns
        self.found = found = columns.found
        self.named_width = max(place for place, name in enumerate(found, 1) if name)
        lengths = Counter(len(row.cells) for row in sample)
        self.usual_width = max(len(found), lengths.most_common(1)[0][0])
        # In keyco's own export, every cell means what it says.
        self.mark_place = found.index(MACHINE_MADE) if MACHINE_MADE in found else None
        self.placeholders = PLACEHOLDERS if self.mark_place is None else frozenset()
        self.with_roles = [*chain(*columns.roles.values())]
        used = {*self.with_roles, *columns.metadata, self.mark_place}
        self.unused = [place for place in range(len(found)) if place not in used]
        self.keyword_fields = KeywordFields(table, sample, options)
        texts = (*columns.roles.get("title", ()), *columns.roles.get("abstract", ()))
        self.languages = {place: stem_and_language(found[place])[1] for place in texts}
        self.solr = {place for place, name in enumerate(found) if is_from_solr(name)}
        abstract = plain(columns.mapping.get("abstract", ""))
        self.whole_text = "title" not in columns.roles and abstract in ("text", "texte")

    def raw_record(self, row: Row, position: str) -> RawRecord:
        self._check(row)
        cells = self._cleaned(row.cells)
        for place in self.with_roles:
            if cells[place] in _SPREADSHEET_ERRORS:
                raise KeycoError(
                    Message("a cell holds the spreadsheet error {cell}", cell=cells[place])
                )
        raw = RawRecord(position, self._value("id", cells), table=self.table)
        kept: dict[str, list[str]] = {}
        self._describe(raw, cells, kept)
        for place, name in self.columns.metadata.items():
            if cells[place]:
                self.table.kept[place] = name
                if name != "keywords":
                    values = metadata.values(name, self.found[place], cells[place])
                    kept.setdefault(name, []).extend(values)
                    if name == "year" and len(cells[place]) > len("2020.0"):  # A whole date
                        kept.setdefault(self.found[place], [cells[place]])
        mark = "" if self.mark_place is None else cells[self.mark_place]
        if mark.lower() in ("", "no", "false", "0"):
            raw.schemes = self.keyword_fields.schemes(cells, self._value("uris", cells), kept)
        raw.metadata = kept
        self._report_unread(row, cells)
        return raw

    def _check(self, row: Row) -> None:
        if row.fault:
            raise KeycoError(row.fault)
        cells, width = row.cells, len(self.found)
        # In a workbook, a cell beyond the header has pushed no other out of its column.
        if self.table.delimiter and len(cells) > width:
            pushed = len(cells) > self.usual_width and cells[width - 1].strip()
            if pushed or any(map(str.strip, cells[width:])):
                raise KeycoError(
                    Message("it has more cells than the header; is a separator left unquoted?")
                )
        if row.unended and (len(cells) < self.named_width or cells[-1].endswith(("> ", "; "))):
            raise KeycoError(Message("the file breaks off in this row"))

    def _cleaned(self, given: Sequence[str]) -> list[str]:
        cells = [cell and unguarded(cell).strip() for cell in given]
        if not self.placeholders.isdisjoint(cells):
            self.table.placeholders.update(cell for cell in cells if cell in self.placeholders)
            cells = ["" if cell in self.placeholders else cell for cell in cells]
        return cells + [""] * (len(self.found) - len(cells))

    def _report_unread(self, row: Row, cells: Sequence[str]) -> None:
        table = self.table
        for place in chain(self.unused, range(len(self.found), len(cells))):
            if cells[place]:
                table.passed_over[place] = "".join(self.found[place : place + 1])
        table.short_rows += bool(table.delimiter) and len(row.cells) < self.named_width
        if row.unended and not row.quoted:
            table.open_end = row.cells[-1][-40:]

    def _value(self, role: str, cells: Sequence[str]) -> str:
        for place in self.columns.roles.get(role, ()):
            if cells[place]:
                return cells[place]
        return ""

    def _describe(self, raw: RawRecord, cells: Sequence[str], kept: dict[str, list[str]]) -> None:
        """Give a record its title, abstract and language, and keep their other versions."""
        roles = self.columns.roles
        titles = [
            (self.languages[place], title)
            for place in roles.get("title", ())
            if cells[place]
            for title in self._titles(cells[place], place)
        ]
        abstracts = {
            place: (self.languages[place], text)
            for place in roles.get("abstract", ())
            if (text := given_abstract(self._abstract(cells[place], place)))
        }
        raw.language = self._value("language", cells).partition("|")[0]
        if len(titles) < 2 and len(abstracts) < 2:
            title_language, raw.title = next(iter(titles), ("", ""))
            abstract_language, raw.abstract = next(iter(abstracts.values()), ("", ""))
            raw.language = raw.language or abstract_language or title_language
        else:
            raw.title, raw.abstract, raw.language = describe(
                titles, [*abstracts.values()], self.options.language, raw.language
            )
            kept["translations"] = [title for _, title in titles if title != raw.title]
            for place, (_, text) in abstracts.items():
                if text not in raw.abstract:
                    kept[self.found[place]] = [text]
        if self.whole_text:
            raw.title, raw.abstract = title_and_abstract(raw.abstract)

    def _titles(self, cell: str, place: int) -> list[str]:
        if place in self.solr:
            return [unescaped(title) for title in re.split(r"(?<!\\),(?=\D)(?! )", cell)]
        return cell.split("||") if self.found[place].startswith("dc") else [cell]

    def _abstract(self, cell: str, place: int) -> str:
        if place in self.solr:
            return unescaped(cell)
        return cell.replace("||", "\n") if self.found[place].startswith("dc") else cell
