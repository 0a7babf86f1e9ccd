"""The subject fields of UNIMARC."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from pymarc import Field

from keyco.formats.cleaning import is_uri
from keyco.formats.marc.fields import CLOSING, UNIMARC, Marc, data_field, source_code
from keyco.formats.marc.headings import (
    Elements,
    Heading,
    Subfields,
    Syntax,
    authorities,
    coded_pieces,
    keywords,
    layout,
    named_pieces,
    parts_of,
)
from keyco.formats.schemes import UNSPECIFIED, names_a_machine, scheme_code
from keyco.keyphrases import SUBDIVISION, Keyphrase, KeyphraseType, MarcField

NAME = UNIMARC
KEYWORDS = "610"
TYPES = {
    "600": KeyphraseType.PERSON,
    "601": KeyphraseType.ORGANISATION,
    "602": KeyphraseType.PERSON,  # A family
    "604": KeyphraseType.WORK,  # A name and a title
    "605": KeyphraseType.WORK,
    "606": KeyphraseType.TOPIC,
    "607": KeyphraseType.PLACE,
    "608": KeyphraseType.FORM,
    "616": KeyphraseType.TOPIC,  # A trademark
}

_SUBDIVISIONS = {
    "j": KeyphraseType.FORM,
    "x": KeyphraseType.TOPIC,
    "y": KeyphraseType.PLACE,
    "z": KeyphraseType.PERIOD,
}
_SYNTAX = Syntax(_SUBDIVISIONS, "3", authority_first=True, passed_over="o")
_PERSON_SYNTAX = replace(_SYNTAX, surname_first=True)
_PIECES = {
    "600": {"b": "forenames", "c": "addition", "d": "numeration", "f": "dates", "g": "full name"},
    "601": {"b": "unit", "c": "addition", "d": "number", "e": "place", "f": "dates"},
    "602": {"c": "addition", "f": "dates"},
    "604": {"t": "title"},
    "605": {"h": "number", "i": "unit", "k": "dates", "l": "form", "m": "language"},
}
_MARK = ("9", "keyco")
"""UNIMARC has no field for provenance, and leaves $9 to local use."""


def syntax(tag: str) -> Syntax:
    return _PERSON_SYNTAX if tag == "600" else _SYNTAX


def headings(marc: Marc) -> Iterator[Heading]:
    """Yield every subject, whoever made it."""
    for place, field in enumerate(marc.fields):
        if field.tag == KEYWORDS:
            yield from keywords(place, field, NAME, None)
        elif field.tag in TYPES:
            indicators = field.indicator1 + field.indicator2
            yield Heading(place, *_read(field.tag, indicators, tuple(field.subfields)))


def scheme_name(field: MarcField) -> str:
    return KEYWORDS if field.tag == KEYWORDS else source_code(field.subfields)


def scheme_of(field: MarcField) -> str:
    name = scheme_name(field)
    return "" if name in (KEYWORDS, UNSPECIFIED) else scheme_code(name)


def type_of(field: MarcField) -> KeyphraseType | None:
    is_meeting = field.tag == "601" and field.indicators[0] == "1"
    return KeyphraseType.EVENT if is_meeting else TYPES.get(field.tag)


def elements(field: MarcField) -> Elements:
    type = type_of(field) or KeyphraseType.TOPIC
    rules = syntax(field.tag)
    laid_out = layout(field.subfields, rules)
    main = named_pieces(laid_out.parts[0], rules, _PIECES.get(field.tag, {}))
    if len(main) > 1 and main[1][0] == "forenames":
        main[:2] = [("", f"{main[0][1].rstrip(',')}, {main[1][1]}")]
    stated = field.indicators[1]
    forms = {"600": stated, "601": stated if stated.isdigit() else "2", "602": "3"}
    parts = parts_of(field.subfields, rules, type)
    numbers = list(authorities(laid_out.after, rules))
    return Elements(type, forms.get(field.tag, ""), main, parts, numbers)


def keyword_field(label: str, type: KeyphraseType | None) -> MarcField:
    return MarcField(NAME, KEYWORDS, "0 ", (("a", label),))


def coded(heading: Elements, scheme: str) -> MarcField:
    """Code a heading by the roles of its parts."""
    tag, indicators = _tag(heading)
    main = coded_pieces(heading.main, _PIECES.get(tag, {}))
    if len(main) > 1:
        main = [(code, _unpunctuated(text)) for code, text in main]
    if (tag, indicators) == ("600", " 1"):
        surname, _, forenames = main[0][1].partition(", ")
        main[:1] = [("a", surname), ("b", forenames)]
    subfields: list[tuple[str, str]] = []
    for place, part in enumerate(heading.parts):
        subfields.append(("3", part.authority))
        subfields += [(_SYNTAX.subdivision_code(part.role), part.text)] if place else main
    subfields.append(("2", "lc" if scheme == "lcsh" else scheme))
    written = {part.authority for part in heading.parts}
    subfields += (("3", each) for each in dict.fromkeys(heading.authorities) if each not in written)
    return MarcField(NAME, tag, indicators, tuple(each for each in subfields if each[1]))


def machine_made(marc: Marc) -> set[int]:
    """Return the places of the fields that a program made."""
    return {
        place
        for place, field in enumerate(marc.fields)
        if field.tag.startswith("6")
        and (_MARK in field.subfields or names_a_machine(source_code(field.subfields)))
    }


def earlier_suggestions(marc: Marc) -> set[int]:
    """Return the places of the fields that `suggested` added before, also as `$2 keyco`."""
    return {
        place
        for place, field in enumerate(marc.fields)
        if field.tag.startswith("6")
        and (_MARK in field.subfields or source_code(field.subfields) == "keyco")
    }


def suggested(
    marc: Marc, scored: Sequence[tuple[MarcField, float]], made_on: date
) -> Iterator[Field]:
    return (data_field(field.tag, field.indicators, *field.subfields, _MARK) for field, _ in scored)


@lru_cache(maxsize=2**16)
def _read(tag: str, indicators: str, subfields: Subfields) -> tuple[str, Keyphrase]:
    unlinked = tuple((code, value) for code, value in subfields if code != "6")
    field = MarcField(NAME, tag, indicators, unlinked)
    type = type_of(field) or KeyphraseType.TOPIC
    parts = parts_of(unlinked, syntax(tag), type)
    numbers = [value for code, value in unlinked if code == "3"]
    # An authority number that comes before a part of the heading names only that part.
    whole = len(numbers) == 1 and (len(parts) < 2 or unlinked[-1][0] == "3")
    label = SUBDIVISION.join([part.text for part in parts])
    uri = numbers[0] if whole and is_uri(numbers[0]) else ""
    return scheme_name(field), Keyphrase(
        label, uri, scheme=scheme_of(field), type=type, parts=parts, marc_field=field
    )


def _tag(heading: Elements) -> tuple[str, str]:
    """Return a heading's tag and its indicators."""
    form = heading.name_form
    if "title" in dict(heading.main):
        return "604", "  "
    match heading.type:
        case KeyphraseType.PERSON:
            return ("602", "  ") if form == "3" else ("600", " 0" if form == "0" else " 1")
        case KeyphraseType.ORGANISATION:
            return "601", f"0{form if form in ('0', '1') else '2'}"
        case KeyphraseType.EVENT if form:
            return "601", f"1{form if form in ('0', '1') else '2'}"
        case KeyphraseType.WORK:
            return "605", "  "
        case KeyphraseType.PLACE:
            return "607", "  "
        case KeyphraseType.FORM:
            return "608", "  "
        case _:  # UNIMARC has no field for a period, or for an event that is no meeting.
            return "606", "  "


def _unpunctuated(text: str) -> str:
    """Take off the marks that MARC 21 puts between the pieces of a name, and around some."""
    text = CLOSING.sub("", text)
    if text.startswith("(") or "(" not in text:
        return re.sub(r"^\(|\)$", "", text)
    return text
