"""What the fields of UNIMARC mean."""

from collections.abc import Iterator, Sequence

from pymarc import Field

from keyco.errors import KeycoError
from keyco.formats.marc.fields import Heading, Marc, data_field, keywords, readable, source_code
from keyco.formats.multilingual import Versions
from keyco.formats.raw_records import is_uri
from keyco.formats.schemes import UNSPECIFIED
from keyco.formats.xml import writable
from keyco.keyphrases import SUBDIVISION, Keyphrase
from keyco.records import Record

NAME = "unimarc"

_SUBJECT_TAGS = ("600", "601", "602", "604", "605", "606", "607", "616")
_TITLE_PUNCTUATION = {"a": " ; ", "e": " : ", "h": ". ", "i": ". "}


def titles(marc: Marc) -> Versions:
    """Return the title proper, then its parallel and translated titles that state a language."""
    versions = []
    for field in marc.tagged("200"):
        versions.append(("", _title(field)))
        versions += zip(
            field.get_subfields("z"), map(_parallel, field.get_subfields("d")), strict=False
        )
    translations = marc.tagged("510", "541")
    return versions + [(tag, _title(field)) for field in translations if (tag := field.get("z"))]


def abstracts(marc: Marc) -> Versions:
    """Return the summaries. Untagged ones follow the order of their languages in 101 $d."""
    fields = list(marc.tagged("330"))
    listed = [tag for field in marc.tagged("101") for tag in field.get_subfields("d")]
    tags = listed if len(listed) == len(fields) else [""] * len(fields)
    return [
        (field.get("z") or tag, readable(" ".join(field.get_subfields("a"))))
        for tag, field in zip(tags, fields, strict=True)
    ]


def language(marc: Marc) -> str:
    return marc.first("101", "a")


def headings(marc: Marc) -> Iterator[Heading]:
    for place, field in enumerate(marc.fields):
        if field.tag == "610":
            yield from keywords(place, field)
        elif field.tag in _SUBJECT_TAGS:
            label = _label(field)
            numbers = field.get_subfields("3")
            # An authority number that comes before a part of the heading names only that part.
            whole = len(numbers) == 1 and (
                SUBDIVISION not in label or field.subfields[-1].code == "3"
            )
            uri = numbers[0] if whole and is_uri(numbers[0]) else ""
            yield Heading(place, source_code(field), label, uri)


def subject_field(keyphrase: Keyphrase, scheme: str) -> Field:
    label, uri = writable(keyphrase.label), writable(keyphrase.uri)
    if scheme == "610":
        return data_field("610", "0 ", ("a", label or uri))
    main, *subdivisions = label.split(SUBDIVISION)
    parts = (("a", main), *(("x", part) for part in subdivisions))
    return data_field(
        "606", "  ", *parts, ("2", "" if scheme == UNSPECIFIED else scheme), ("3", uri)
    )


def earlier_suggestions(marc: Marc) -> set[int]:
    """Return the places of the fields that `suggestions` added before."""
    return {heading.place for heading in headings(marc) if heading.scheme == "keyco"}


def suggestions(marc: Marc, scored: Sequence[tuple[Keyphrase, float]]) -> Iterator[Field]:
    """Yield a subject for each suggestion, with keyco as its system code."""
    return (subject_field(keyphrase, "keyco") for keyphrase, _ in scored)


def new_record(record: Record, language: str) -> Marc:
    raise KeycoError("it did not come as UNIMARC, so it cannot go back as UNIMARC")


def _title(field: Field) -> str:
    title = ""
    for code, value in field.subfields:
        if code == "d":  # What follows belongs to the parallel title.
            break
        if code in _TITLE_PUNCTUATION and (text := readable(value)):
            punctuated = text[0] in ",.;:" or title.endswith(tuple(",;:"))
            gap = " " * (text[0] not in ",.") if punctuated else _TITLE_PUNCTUATION[code]
            title += f"{gap}{text}" if title else text
    return title.rstrip(" ,;:/=")


def _parallel(value: str) -> str:
    return readable(value).lstrip("= ")


def _label(field: Field) -> str:
    parts = [""]
    for code, value in field.subfields:
        if code in "jxyz":
            parts.append(readable(value))
        elif code.islower() and code != "o":  # Else a name's identifier
            gap = ", " if code == "b" and field.tag == "600" else " "
            before = parts[-1].rstrip(",") if gap == ", " else parts[-1]
            parts[-1] = f"{before}{gap}{readable(value)}" if before else readable(value)
    return SUBDIVISION.join(filter(None, parts))
