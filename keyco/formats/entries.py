"""What goes into the readers and writers, and what comes out."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from keyco.errors import KeycoError
from keyco.messages import Message, edited
from keyco.records import Record

ROLES = ("id", "title", "abstract", "keyphrases", "uris", "language")
"""What a column of a table can hold."""

_WHITE_SPACE = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user says about the files. Whatever is left empty is worked out from them."""

    format: str = ""
    language: str = ""
    """The domain's: where a record has several languages, this one is taken."""
    subjects: str = ""
    """The scheme or keyword field to take the keyphrases from."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """A column's name for each of `ROLES`. An empty name leaves the role without a column."""
    separator: str = ""
    """What stands between the keyphrases in a table's cell, or in a KW line of RIS."""
    header_row: int | None = None
    """The number of a table's header row: its line in a text file. The first is 1."""
    needs_keyphrases: bool = True
    """If not, a doubt about how a cell's keyphrases are separated is no reason to stop."""


@dataclass(frozen=True, slots=True)
class Place:
    """A file, and a position in it such as `line 12`."""

    file: str
    position: str = ""

    def __str__(self) -> str:
        if self.file and self.position:
            return Message("{file}, {position}", file=self.file, position=self.position)
        return self.file or self.position


def at_line(number: int | None) -> str:
    return Message("line {number}", number=number)


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns of a table, and what each was understood to hold."""

    found: tuple[str, ...]
    roles: Mapping[str, tuple[int, ...]]
    """The places of each role's columns: several where they are repeated or differ by language."""
    metadata: Mapping[int, str] = field(default_factory=dict)
    """The name under which a column is kept."""
    other_subjects: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The keyword fields that the user may pick instead."""
    machine_made: tuple[int, ...] = ()

    @property
    def mapping(self) -> dict[str, str]:
        """The name of each role's first column."""
        return {role: self.found[places[0]] for role, places in self.roles.items()}


@dataclass(slots=True, eq=False)
class Table:
    """How a file or a sheet was read. The counts are complete once its last row is read."""

    place: Place
    header_row: int
    columns: Columns
    delimiter: str = ""
    """What stands between the cells of a text file."""
    separator: str = ""
    """What stands between keyphrases; `[]` for lists as programs print them."""
    rows_above: int = 0
    empty_rows: int = 0
    repeated_headers: int = 0
    short_rows: int = 0
    """Rows that were read although they have fewer cells than the header."""
    placeholders: Counter[str] = field(default_factory=Counter)
    """The cells that were read as empty, such as `NA`."""
    kept: dict[int, str] = field(default_factory=dict)
    """Those of `columns.metadata` that hold values."""
    passed_over: dict[int, str] = field(default_factory=dict)
    """The names of the columns, by place, that hold values and are neither read nor kept."""
    unread_sheets: list[str] = field(default_factory=list)
    """The sheets of its workbook that are hidden or have no header."""
    open_end: str = ""
    """The last cell, if neither a quote nor a line break shows that it is whole."""


@dataclass(frozen=True, slots=True)
class Page:
    """What an OAI-PMH or SRU reply says of itself, and of the list that it is part of."""

    file: str
    records: int
    """Including the deleted ones."""
    deleted: int
    total: int | None
    """The length of the whole list, which a repository need not give."""
    has_next: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """A record that was read, with where and how."""

    record: Record
    place: Place
    format: str
    subjects: str = ""
    """The scheme or keyword field that its keyphrases were taken from."""
    schemes: tuple[str, ...] = ()
    """All those that it has subjects in: the choices for `ReadOptions.subjects`."""
    table: Table | None = None
    page: Page | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    """A record, or the rest of a file, that could not be read or written."""

    place: Place
    reason: str
    table: Table | None = None
    """Given when a table needs a mapping."""
    identifier: str = ""
    """That of a record which could not be written."""

    def __str__(self) -> str:
        message = Message("{place}: {reason}", place=self.place, reason=self.reason)
        return str(edited(message, partial(_WHITE_SPACE.sub, " ")))


class Unreadable(KeycoError):
    """A file that cannot be read beyond some position."""

    def __init__(self, reason: str, position: str = "") -> None:
        super().__init__(reason)
        self.position = position


class Doubt(KeycoError):
    """A file has two readings that give different data. One of the `ReadOptions` decides."""

    def __init__(self, place: Place, reason: str, option: str, readings: Mapping[str, str]) -> None:
        super().__init__(Message("{place}: {reason}", place=place, reason=reason))
        self.place = place
        self.option = option
        self.readings = readings
        """For each value of the option, an example of what it gives."""
