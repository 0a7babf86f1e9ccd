"""What the fields of MARC 21 mean."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from pymarc import Field

from keyco.formats.marc.fields import Heading, Marc, data_field, keywords, readable, source_code
from keyco.formats.multilingual import Versions
from keyco.formats.raw_records import is_uri
from keyco.formats.schemes import UNSPECIFIED
from keyco.formats.xml import writable
from keyco.keyphrases import SUBDIVISION, Keyphrase
from keyco.records import Record
from keyco.text.languages import LANGUAGES

NAME = "marc21"

_SUBJECT_TAGS = ("600", "610", "611", "630", "647", "648", "650", "651")
_LOCAL_TAGS = ("689", "690", "691")
_THESAURI = {"0": "lcsh", "1": "lcshac", "2": "mesh", "3": "nal", "5": "cash", "6": "rvm"}
_INDICATORS = {scheme: indicator for indicator, scheme in _THESAURI.items()}
# A final full stop is punctuation, unless it ends an initial, an abbreviation or an ellipsis.
_CLOSING = re.compile(
    r"(\s*[/:;=,])+$|(?<!\b[^\W\d])(?<!\betc)(?<!\b(Inc|Ltd))(?<!\b[JS]r)(?<!\.)\.$"
)
# Elsewhere, MARC's code is the first three letters of the language's English name.
_LANGUAGE_CODES = {"eu": "baq", "ga": "gle", "ro": "rum", "sr": "srp"}
_ABSTRACT_BYTES = 9000


def titles(marc: Marc) -> Versions:
    return [
        (field.get("y") or "" if field.tag == "242" else "", _title(marc, field))
        for tag in ("245", "242")
        for field in marc.tagged(tag)
    ]


def abstracts(marc: Marc) -> Versions:
    """Join the summaries, which may be the pieces of one that was too long for a field."""
    text = ""
    for field in marc.tagged("520"):
        if field.indicator1 != "4":  # Content advice
            piece = readable(" ".join(field.get_subfields("a", "b")))
            cut_in_a_word = " " not in piece and len(piece.encode()) > _ABSTRACT_BYTES - 4
            text += piece if cut_in_a_word else f"{piece} "
    return [("", text.strip())]


def language(marc: Marc) -> str:
    return marc.control("008")[35:38].strip(" |") or marc.first("041", "a")[:3]


def headings(marc: Marc) -> Iterator[Heading]:
    """Yield the subjects, but for those that a field 883 marks as machine-made."""
    generated = {n for f in marc.tagged("883") if f.indicator1 != "2" for n in _links(f)}
    for place, field in enumerate(marc.fields):
        if not field.tag.startswith("6") or generated & _links(field):
            continue
        if field.tag == "653":
            yield from keywords(place, field)
        elif field.tag in (*_SUBJECT_TAGS, *_LOCAL_TAGS):
            scheme = _scheme(field)
            punctuated = _is_punctuated(marc) or scheme in (*_INDICATORS, "fast")
            yield Heading(place, scheme, _label(field, punctuated=punctuated), _uri(field))


def subject_field(keyphrase: Keyphrase, scheme: str) -> Field:
    label, uri = writable(keyphrase.label), ("0", writable(keyphrase.uri))
    if scheme == "653":
        return data_field("653", "  ", ("a", label or uri[1]))
    main, *subdivisions = label.split(SUBDIVISION)
    parts = (("a", main), *(("x", part) for part in subdivisions))
    if scheme in _LOCAL_TAGS:
        return data_field(scheme, "  ", *parts, uri)
    indicator = _INDICATORS.get(scheme, "4" if scheme == UNSPECIFIED else "7")
    return data_field(
        "650", f" {indicator}", *parts, ("2", scheme if indicator == "7" else ""), uri
    )


def earlier_suggestions(marc: Marc) -> set[int]:
    """Return the places of the fields that `suggestions` added before."""
    links = {n for field in marc.tagged("883") if field.get("a") == "keyco" for n in _links(field)}
    return {place for place, field in enumerate(marc.fields) if links & _links(field)}


def suggestions(marc: Marc, scored: Sequence[tuple[Keyphrase, float]]) -> Iterator[Field]:
    """Yield a subject for each suggestion, and the field 883 that says where it came from."""
    used = max((n for field in marc.fields for n in _links(field)), default=0)
    for number, (keyphrase, score) in enumerate(scored, used + 1):
        link = f"{number}\\p"
        field = subject_field(keyphrase, UNSPECIFIED)
        field.add_subfield("8", link, pos=0)
        yield field
        confidence = f"{score:.4f}" if 0 <= score <= 1 else ""
        today = f"{date.today():%Y%m%d}"
        yield data_field("883", "0 ", ("8", link), ("a", "keyco"), ("c", confidence), ("d", today))


def new_record(record: Record, language: str) -> Marc:
    """Describe a record that did not come as MARC 21, without its subjects."""
    code = _LANGUAGE_CODES.get(language) or LANGUAGES.get(language, "und")[:3]
    fields = [
        Field("001", data=writable(record.id)),
        Field("008", data=f"{date.today():%y%m%d}nuuuuuuuuxx {'|' * 17}{code} d"),
        data_field("245", "00", ("a", writable(record.title))),
        *(data_field("520", "3 ", ("a", piece)) for piece in _pieces(writable(record.abstract))),
    ]
    # Leader/17 says that the description is abbreviated, and 18 that it has no ISBD punctuation.
    return Marc("00000nam a22000003c 4500", [f for f in fields if f.control_field or f.subfields])


def _pieces(text: str) -> Iterator[str]:
    while text:
        piece = text[:_ABSTRACT_BYTES].encode()[:_ABSTRACT_BYTES].decode(errors="ignore")
        if piece != text:
            piece = piece.rpartition(" ")[0] or piece
        yield piece
        text = text[len(piece) :].lstrip()


def _is_punctuated(marc: Marc) -> bool:
    return marc.leader[18:19] not in ("c", "n")


def _title(marc: Marc, field: Field) -> str:
    title = ""
    for code, value in field.subfields:
        if code in "abknps" and value.strip():
            bare = title and not title.endswith(tuple(":;=.,/"))
            title += (" :" if code == "b" else ".") if bare else ""
            title += f" {readable(value)}"
    return _CLOSING.sub("", title.strip()) if _is_punctuated(marc) else title.strip()


def _scheme(field: Field) -> str:
    if field.tag in _LOCAL_TAGS:
        return field.tag
    return _THESAURI.get(field.indicator2) or source_code(field)


def _label(field: Field, *, punctuated: bool) -> str:
    parts = [""]
    relator = "j" if field.tag == "611" else "e"
    for code, value in field.subfields:
        if code in "vxyz":
            parts.append(readable(value))
        elif code.islower() and code != relator:
            parts[-1] = f"{parts[-1]} {readable(value)}".strip()
    label = SUBDIVISION.join(filter(None, parts))
    return _CLOSING.sub("", label) if punctuated else label


def _uri(field: Field) -> str:
    """Return the heading's URI. One that comes before a subdivision names only a part of it."""
    last = max((n for n, (code, _) in enumerate(field.subfields) if code in "vxyz"), default=-1)
    values = [
        (n, v.strip().removeprefix("(uri)").strip())
        for n, (c, v) in enumerate(field.subfields)
        if c == "0"
    ]
    uris = [(place, value) for place, value in values if is_uri(value)]
    whole = uris and (last < 0 or (len(uris) == 1 and uris[0][0] > last))
    return uris[0][1] if whole else ""


def _links(field: Field) -> set[int]:
    numbers = (re.match(r"[0-9]{1,9}", link) for link in field.get_subfields("8"))
    return {int(number[0]) for number in numbers if number}
