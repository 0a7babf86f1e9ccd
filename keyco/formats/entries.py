"""What goes into the readers and writers, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase
from keyco.records import Record

ROLES = ("id", "title", "abstract", "keyphrases", "uris", "language")
"""What a column of a table can hold."""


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


@dataclass(frozen=True, slots=True)
class Place:
    """A file, and a position in it such as `line 12`."""

    file: str
    position: str = ""

    def __str__(self) -> str:
        return ", ".join(part for part in (self.file, self.position) if part)


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns of a table, and the one that was understood to fill each role."""

    found: tuple[str, ...]
    mapping: Mapping[str, str]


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
    columns: Columns | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    """A record, or the rest of a file, that could not be read or written."""

    place: Place
    reason: str
    columns: Columns | None = None
    """Given when a table needs a mapping."""

    def __str__(self) -> str:
        return " ".join(f"{self.place}: {self.reason}".split())


@dataclass(frozen=True, slots=True)
class ParsedVocabulary:
    """The keyphrases of some vocabulary files."""

    keyphrases: tuple[Keyphrase, ...]
    languages: tuple[str, ...]
    """The languages that the files state for their preferred labels."""
    formats: tuple[str, ...]
    refusals: tuple[Refusal, ...]
    files: tuple[tuple[str, ...], ...]
    """The keys of the keyphrases that each file lists."""


class Unreadable(KeycoError):
    """A file that cannot be read beyond some position."""

    def __init__(self, reason: str, position: str = "") -> None:
        super().__init__(reason)
        self.position = position
