"""The rows of a text file or of a sheet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from keyco.formats.entries import at_line
from keyco.messages import Message


@dataclass(slots=True)
class Row:
    """The cells of a row, and what is wrong with it, if anything."""

    number: int
    """Its line in a text file. The first is 1."""
    cells: Sequence[str]
    fault: str = ""
    unended: bool = False
    """The file stops in this row, with no line break."""
    quoted: bool = False
    """Its last cell is closed by a quote."""
    lines: int = 1

    @property
    def is_empty(self) -> bool:
        return not (self.fault or any(map(str.strip, self.cells)))


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows of a workbook's sheet, which has a name, or of a text file, with a delimiter."""

    rows: Iterable[Row]
    name: str = ""
    delimiter: str = ""

    def position(self, number: int) -> str:
        return (
            at_line(number)
            if self.delimiter
            else Message("sheet {name}, row {number}", name=self.name, number=number)
        )
