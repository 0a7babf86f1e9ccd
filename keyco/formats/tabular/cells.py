"""Checking and cleaning a row's cells, and noting in the `Table` what is left unread."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from keyco.errors import KeycoError
from keyco.formats.entries import Table
from keyco.formats.tabular.cell_lists import PLACEHOLDERS
from keyco.formats.tabular.columns import MACHINE_MADE
from keyco.formats.tabular.formulas import unguarded
from keyco.formats.tabular.rows import Row
from keyco.messages import Message

_SPREADSHEET_ERRORS = frozenset(("#NAME?", "#NOM?", "#REF!", "#VALUE!", "#VALEUR!", "#N/A"))


class CellReader:
    """Fits rows to a table's columns. A sample shows how many cells they usually have."""

    def __init__(self, table: Table, sample: Sequence[Row]) -> None:
        self.table = table
        self.found = found = table.columns.found
        self.named_width = max(place for place, name in enumerate(found, 1) if name)
        lengths = Counter(len(row.cells) for row in sample)
        self.usual_width = max(len(found), lengths.most_common(1)[0][0])
        self.mark_place = found.index(MACHINE_MADE) if MACHINE_MADE in found else None
        # In keyco's own export, every cell means what it says.
        self.placeholders = PLACEHOLDERS if self.mark_place is None else frozenset()
        self.with_roles = [*chain(*table.columns.roles.values())]
        used = {*self.with_roles, *table.columns.metadata, self.mark_place}
        self.unused = [place for place in range(len(found)) if place not in used]

    def cells(self, row: Row) -> list[str]:
        """Return a cell for each column, or raise the reason why the row cannot be read."""
        self._check_shape(row)
        cells = [cell and unguarded(cell).strip() for cell in row.cells]
        if not self.placeholders.isdisjoint(cells):
            self.table.placeholders.update(cell for cell in cells if cell in self.placeholders)
            cells = ["" if cell in self.placeholders else cell for cell in cells]
        cells += [""] * (len(self.found) - len(cells))
        for place in self.with_roles:
            if cells[place] in _SPREADSHEET_ERRORS:
                raise KeycoError(
                    Message("a cell holds the spreadsheet error {cell}", cell=cells[place])
                )
        return cells

    def is_machine_made(self, cells: Sequence[str]) -> bool:
        mark = "" if self.mark_place is None else cells[self.mark_place]
        return mark.lower() not in ("", "no", "false", "0")

    def note_unread(self, row: Row, cells: Sequence[str]) -> None:
        table = self.table
        for place in chain(self.unused, range(len(self.found), len(cells))):
            if cells[place]:
                table.passed_over[place] = "".join(self.found[place : place + 1])
        table.short_rows += bool(table.delimiter) and len(row.cells) < self.named_width
        if row.unended and not row.quoted:
            table.open_end = row.cells[-1][-40:]

    def _check_shape(self, row: Row) -> None:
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
