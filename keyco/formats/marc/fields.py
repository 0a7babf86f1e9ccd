"""A MARC record, whichever its container and its dialect."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pymarc import Field, Indicators, Subfield

from keyco.formats.schemes import UNSPECIFIED
from keyco.keyphrases import tidy

MARC21, UNIMARC = "marc21", "unimarc"
KINDS = {
    **dict.fromkeys("cd", "score"),
    **dict.fromkeys("ef", "map"),
    "g": "video",
    "i": "sound recording",
    "j": "music recording",
    "k": "image",
    "r": "object",
}
"""What leader/06 means in both dialects."""
CLOSING = re.compile(
    r"(\s*[/:;=,])+$|(?<!\b[^\W\d])(?<!\betc)(?<!\b(Inc|Ltd))(?<!\b[JS]r)(?<!\.)\.$"
)
"""The punctuation that ends a field. The full stop of an initial or an abbreviation is none."""

_TEXT_KINDS = {"a": "article", "b": "article", "m": "book", "s": "periodical"}
_UNKNOWN = re.compile(r"(?i)\[?(s\. ?[ln]\.?|[\w ]+ (not identified|inconnu))\]?")
# Marks around a title's leading article, and the direction marks that editing tools leave.
_MARKS = re.compile("[\x88\x89\x98\x9c\u200e\u200f]")
_ARTICLE = re.compile(r"^<<(.{1,12}?)>>(?=.)")
# How MARC 21 spells a character that MARC-8 lacks.
_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{4,5};")

Edit = list[int | Field]
"""A record's fields after a change: the place of each one that stays, or else a new field."""


@dataclass(frozen=True)
class Marc:
    """A leader and fields, as text."""

    leader: str
    fields: Sequence[Field]

    def tagged(self, *tags: str) -> Iterator[Field]:
        return (field for field in self.fields if field.tag in tags)

    def control(self, tag: str) -> str:
        return next((field.data or "" for field in self.tagged(tag)), "")

    def first(self, tag: str, code: str) -> str:
        return next(
            (value for field in self.tagged(tag) for value in field.get_subfields(code)), ""
        )

    def edited(self, edit: Edit) -> "Marc":
        return Marc(self.leader, [self.fields[f] if isinstance(f, int) else f for f in edit])

    @cached_property
    def is_unimarc(self) -> bool:
        """The two dialects share their containers, but not the tag of the title."""
        tags = {field.tag for field in self.fields}
        if tags & {"200", "245"}:
            return "245" not in tags
        return self.leader[20:24] != "4500" and "008" not in tags

    @property
    def dialect(self) -> str:
        return UNIMARC if self.is_unimarc else MARC21

    @property
    def is_punctuated(self) -> bool:
        """Whether a MARC 21 record's fields end in ISBD's punctuation."""
        return self.leader[18:19] not in ("c", "n")

    @cached_property
    def is_by_keyco(self) -> bool:
        """Whether keyco made it, as field 884 then says."""
        return any(field.get("a") == "keyco" for field in self.tagged("884"))

    def kind(self, kinds: Mapping[str, str]) -> str:
        """Return what the leader says that the record describes."""
        type, level = self.leader[6:7], self.leader[7:8]
        return _TEXT_KINDS.get(level, "") if type == "a" else kinds.get(type, "")

    def in_unicode(self) -> "Marc":
        """Return the record with Unicode as its declared character set."""
        if not self.is_unimarc:
            return Marc(f"{self.leader[:9]:9}a{self.leader[10:]}", self.fields)
        return Marc(
            self.leader, [_declaring_unicode(f) if f.tag == "100" else f for f in self.fields]
        )


class Unparsed(NamedTuple):
    """A record, cut out of its file."""

    position: str
    data: bytes
    parse: Callable[[], Marc]
    oai_identifier: str = ""


def control_field(tag: str, data: str) -> Field:
    """Make a field of bare text. pymarc would drop that under a local tag, such as Aleph's FMT."""
    field = Field(tag)
    field.control_field, field.data = True, data
    return field


def data_field(tag: str, indicators: str, *subfields: tuple[str, str]) -> Field:
    """Make a field of those subfields that have a value."""
    filled = [Subfield(code, value) for code, value in subfields if value]
    return Field(tag, Indicators(*indicators), filled)


def with_fields(marc: Marc, edit: Edit, new: Iterable[Field]) -> Edit:
    """Put each field after the last of the nearest tag below, since not all records are sorted."""
    last = {field.tag: place for place, field in enumerate(marc.edited(edit).fields)}
    placed = [(place, "", field) for place, field in enumerate(edit)]
    for field in new:
        # A record that keyco made has its subjects in the indexer's order, whatever their tags.
        tag = "699" if marc.is_by_keyco and field.tag.startswith("6") else field.tag
        below = max((each for each in last if each <= tag), default="")
        placed.append((last.get(below, len(edit)), tag, field))
    return [field for _, _, field in sorted(placed, key=lambda each: each[:2])]


def readable(value: str) -> str:
    """Return a subfield's text in NFC, without the marks that only serve sorting and display."""
    value = _MARKS.sub("", _REFERENCE.sub(lambda match: html.unescape(match[0]), value))
    return tidy(_ARTICLE.sub(r"\1", value) if "<<" in value else value)


def source_code(subfields: Iterable[tuple[str, str]]) -> str:
    """Return the scheme that a subject names in `$2`, however it was typed."""
    for code, value in subfields:
        if code == "2":
            return value.strip(" .").lower() or UNSPECIFIED
    return UNSPECIFIED


def imprint_names(values: Iterable[str]) -> Iterator[str]:
    """Yield an imprint's places or publishers, but for what only says that they are unknown."""
    texts = (CLOSING.sub("", readable(value)) for value in values)
    return (text for text in texts if not _UNKNOWN.fullmatch(text))


def _declaring_unicode(field: Field) -> Field:
    subfields = [
        Subfield(
            code, f"{value[:26]}50      {value[34:]}" if code == "a" and len(value) >= 34 else value
        )
        for code, value in field.subfields
    ]
    return Field(field.tag, field.indicators, subfields)
