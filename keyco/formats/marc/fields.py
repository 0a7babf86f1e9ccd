"""A MARC record, whichever its container and its dialect."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pymarc import Field, Indicators, Subfield

from keyco.formats.schemes import UNSPECIFIED

# Marks around a title's leading article, and the direction marks that editing tools leave.
_MARKS = re.compile("[\x88\x89\x98\x9c\u200e\u200f]")
_ARTICLE = re.compile(r"^<<(.{1,12}?)>>(?=.)")
# How MARC 21 spells a character that MARC-8 lacks.
_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{4,5};")

Edit = list[int | Field]
"""A record's fields after a change: the place of each one that stays, or else a new field."""


@dataclass(frozen=True, slots=True)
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

    @property
    def is_unimarc(self) -> bool:
        """The two dialects share their containers, but not the tag of the title."""
        tags = {field.tag for field in self.fields}
        if tags & {"200", "245"}:
            return "245" not in tags
        return self.leader[20:24] != "4500" and "008" not in tags

    def in_unicode(self) -> "Marc":
        """Return the record with Unicode as its declared character set."""
        if not self.is_unimarc:
            return Marc(f"{self.leader[:9]:9}a{self.leader[10:]}", self.fields)
        return Marc(
            self.leader, [_declaring_unicode(f) if f.tag == "100" else f for f in self.fields]
        )


@dataclass(frozen=True, slots=True)
class Heading:
    """A subject, and where the record has it."""

    place: int
    scheme: str
    label: str
    uri: str = ""
    part: int | None = None
    """Its subfield's place, in a field that lists several keywords."""


def control_field(tag: str, data: str) -> Field:
    """Make a field of bare text. pymarc would drop that under a local tag, such as Aleph's FMT."""
    field = Field(tag)
    field.control_field, field.data = True, data
    return field


def data_field(tag: str, indicators: str, *subfields: tuple[str, str]) -> Field:
    """Make a field of those subfields that have a value."""
    filled = [Subfield(code, value) for code, value in subfields if value]
    return Field(tag, Indicators(*indicators), filled)


def readable(value: str) -> str:
    """Return a subfield's text without the marks that only serve sorting and display."""
    value = _REFERENCE.sub(lambda match: html.unescape(match[0]), value)
    return " ".join(_ARTICLE.sub(r"\1", _MARKS.sub("", value)).split())


def source_code(field: Field) -> str:
    """Return the scheme that a subject names in `$2`, however it was typed."""
    return (field.get("2") or "").strip(" .").lower() or UNSPECIFIED


def keywords(place: int, field: Field) -> Iterator[Heading]:
    """Read a field of uncontrolled keywords, whose tag stands for their scheme."""
    for part, (code, value) in enumerate(field.subfields):
        if code == "a":
            yield Heading(place, field.tag, readable(value), part=part)


def _declaring_unicode(field: Field) -> Field:
    subfields = [
        Subfield(
            code, f"{value[:26]}50      {value[34:]}" if code == "a" and len(value) >= 34 else value
        )
        for code, value in field.subfields
    ]
    return Field(field.tag, field.indicators, subfields)
