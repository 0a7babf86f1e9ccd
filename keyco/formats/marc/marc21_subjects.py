"""The subject fields of MARC 21."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache

from pymarc import Field

from keyco.formats.cleaning import is_uri
from keyco.formats.marc import links
from keyco.formats.marc.fields import CLOSING, MARC21, Marc, data_field, source_code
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
from keyco.formats.schemes import UNSPECIFIED, scheme_code
from keyco.keyphrases import SUBDIVISION, Keyphrase, KeyphraseType, MarcField

NAME = MARC21
KEYWORDS = "653"
TYPES = {
    "600": KeyphraseType.PERSON,
    "610": KeyphraseType.ORGANISATION,
    "611": KeyphraseType.EVENT,
    "630": KeyphraseType.WORK,
    "647": KeyphraseType.EVENT,
    "648": KeyphraseType.PERIOD,
    "650": KeyphraseType.TOPIC,
    "651": KeyphraseType.PLACE,
    "655": KeyphraseType.FORM,
    "689": KeyphraseType.TOPIC,
    "690": KeyphraseType.TOPIC,
    "691": KeyphraseType.PLACE,
}

_LOCAL_TAGS = ("689", "690", "691")
_NAME_TAGS = ("600", "610", "611")
_THESAURI = {"0": "lcsh", "1": "lcshac", "2": "mesh", "3": "nal", "5": "cash", "6": "rvm"}
_INDICATORS = {scheme: indicator for indicator, scheme in _THESAURI.items()}
# In the order of the second indicator of 653.
_KEYWORD_TAGS = ("650", "600", "610", "611", "648", "651", "655")
_KEYWORD_TYPES = {str(digit): TYPES[tag] for digit, tag in enumerate(_KEYWORD_TAGS)}
# German catalogues give the type of a 689 in $D or $A.
_CHAIN_TAGS = {"p": "600", "b": "610", "f": "611", "u": "630", "g": "651", "z": "648"}
_SUBDIVISIONS = {
    "v": KeyphraseType.FORM,
    "x": KeyphraseType.TOPIC,
    "y": KeyphraseType.PERIOD,
    "z": KeyphraseType.PLACE,
}
_SYNTAX = Syntax(_SUBDIVISIONS, "0", authority_first=False, passed_over="e")
_MEETING_SYNTAX = Syntax(_SUBDIVISIONS, "0", authority_first=False, passed_over="j")
_MEETING = {"n": "number", "d": "dates", "c": "place", "g": "addition", "t": "title"}
_PIECES = {
    "600": {"b": "numeration", "c": "addition", "d": "dates", "q": "full name", "t": "title"},
    "610": _MEETING | {"b": "unit"},
    "611": _MEETING | {"e": "unit"},
    "630": {"n": "number", "p": "unit", "f": "dates", "l": "language", "k": "form"},
    "647": {"c": "place", "d": "dates"},
}


def syntax(tag: str) -> Syntax:
    return _MEETING_SYNTAX if tag == "611" else _SYNTAX


def headings(marc: Marc) -> Iterator[Heading]:
    """Yield every subject, whoever made it."""
    for place, field in enumerate(marc.fields):
        if field.tag == KEYWORDS:
            yield from keywords(place, field, NAME, _KEYWORD_TYPES.get(field.indicator2))
        elif field.tag in TYPES:
            indicators = field.indicator1 + field.indicator2
            # In its own records, keyco closes no heading that it codes from a URI.
            closed = not _uri(field.subfields) if marc.is_by_keyco else marc.is_punctuated
            yield Heading(place, *_read(field.tag, indicators, tuple(field.subfields), closed))


def scheme_name(field: MarcField) -> str:
    if field.tag in (KEYWORDS, *_LOCAL_TAGS):
        return field.tag
    return _THESAURI.get(field.indicators[1:]) or source_code(field.subfields)


def scheme_of(field: MarcField) -> str:
    name = scheme_name(field)
    if name in _LOCAL_TAGS:
        return "local"
    return "" if name in (KEYWORDS, UNSPECIFIED) else scheme_code(name)


def type_of(field: MarcField) -> KeyphraseType | None:
    if field.tag == KEYWORDS:
        return _KEYWORD_TYPES.get(field.indicators[1])
    values = dict(field.subfields)
    if field.tag == "689":
        if values.get("A") == "f":
            return KeyphraseType.FORM
        return TYPES[_CHAIN_TAGS.get(values.get("D") or values.get("A", ""), "689")]
    return KeyphraseType.WORK if field.tag in _NAME_TAGS and "t" in values else TYPES[field.tag]


def elements(field: MarcField) -> Elements:
    type = type_of(field) or KeyphraseType.TOPIC
    rules = syntax(field.tag)
    laid_out = layout(field.subfields, rules)
    main = named_pieces(laid_out.parts[0], rules, _PIECES.get(field.tag, {}))
    main[-1] = (main[-1][0], CLOSING.sub("", main[-1][1]))
    parts = parts_of(field.subfields, rules, type, punctuated=True)
    form = field.indicators[0] if field.tag in _NAME_TAGS else ""
    return Elements(type, form, main, parts, list(authorities(laid_out.after, rules)))


def keyword_field(label: str, type: KeyphraseType | None) -> MarcField:
    digit = next((digit for digit, each in _KEYWORD_TYPES.items() if each == type), " ")
    return MarcField(NAME, KEYWORDS, f" {digit}", (("a", label),))


def coded(heading: Elements, scheme: str) -> MarcField:
    """Code a heading by the roles of its parts."""
    tag, first = _tag(heading)
    subfields = coded_pieces(heading.main, _PIECES.get(tag, {}))
    numbers = list(heading.authorities)
    for place, part in enumerate(heading.parts):
        if place:
            subfields.append((_SYNTAX.subdivision_code(part.role), part.text))
        if len(heading.parts) > 1:
            subfields.append(("0", part.authority))
        else:
            numbers.insert(0, part.authority)
    second = _INDICATORS.get(scheme, "7" if scheme else "4")
    if second == "7":
        subfields.append(("2", "ram" if scheme == "rameau" else scheme))
    subfields += (("0", number) for number in dict.fromkeys(numbers))
    return MarcField(NAME, tag, first + second, tuple(each for each in subfields if each[1]))


def machine_made(marc: Marc) -> set[int]:
    """Return the places of the fields that a program made."""
    return links.described(marc, links.says_machine_made)


def earlier_suggestions(marc: Marc) -> set[int]:
    """Return the places of the fields that `suggested` added before."""
    return links.described(marc, lambda provenance: provenance.get("a") == "keyco")


def suggested(
    marc: Marc, scored: Sequence[tuple[MarcField, float]], made_on: date
) -> Iterator[Field]:
    """Yield each suggestion's field, and the field 883 that says where it came from."""
    for number, (field, score) in enumerate(scored, links.highest_number(marc) + 1):
        link = ("8", f"{number}\\p")
        yield data_field(field.tag, field.indicators, link, *field.subfields)
        confidence = f"{score:.4f}" if 0 <= score <= 1 else ""
        day = f"{made_on:%Y%m%d}"
        yield data_field("883", "0 ", link, ("a", "keyco"), ("c", confidence), ("d", day))


@lru_cache(maxsize=2**16)
def _read(tag: str, indicators: str, subfields: Subfields, closed: bool) -> tuple[str, Keyphrase]:
    unlinked = tuple((code, value) for code, value in subfields if code not in "68")
    field = MarcField(NAME, tag, indicators, unlinked)
    name = scheme_name(field)
    type = type_of(field) or KeyphraseType.TOPIC
    punctuated = closed or name in _INDICATORS or name == "fast"
    parts = parts_of(unlinked, syntax(tag), type, punctuated=punctuated)
    label = SUBDIVISION.join([part.text for part in parts])
    return name, Keyphrase(
        label, _uri(unlinked), scheme=scheme_of(field), type=type, parts=parts, marc_field=field
    )


def _uri(subfields: Subfields) -> str:
    """Return the heading's URI. One that comes before a subdivision names only a part of it."""
    last, uris = -1, []
    for place, (code, value) in enumerate(subfields):
        if code in _SUBDIVISIONS:
            last = place
        elif code == "0" and is_uri(uri := value.strip().removeprefix("(uri)").strip()):
            uris.append((place, uri))
    whole = uris and (last < 0 or (len(uris) == 1 and uris[0][0] > last))
    return uris[0][1] if whole else ""


def _tag(heading: Elements) -> tuple[str, str]:
    """Return a heading's tag and its first indicator."""
    type, form = heading.type, heading.name_form
    if type == KeyphraseType.WORK and "title" in dict(heading.main):
        type = KeyphraseType.ORGANISATION if form == "2" else KeyphraseType.PERSON
    if type == KeyphraseType.PERSON:
        return "600", form if form in ("0", "3") else "1"
    if type in (KeyphraseType.ORGANISATION, KeyphraseType.EVENT):
        # An event without a form of name is no meeting, but a battle or an earthquake.
        if type == KeyphraseType.EVENT and not form:
            return "647", " "
        return "611" if type == KeyphraseType.EVENT else "610", form if form in ("0", "1") else "2"
    tag = next(tag for tag, each in TYPES.items() if each == type)
    return tag, "0" if tag == "630" else " "
