"""What the descriptive fields of UNIMARC mean."""

from collections.abc import Container, Iterator
from itertools import pairwise

from pymarc import Field

from keyco.formats.imprints import doi_link, year_in
from keyco.formats.marc.fields import KINDS, Marc, imprint_names, readable
from keyco.formats.multilingual import Versions
from keyco.keyphrases import tidy

_KINDS = KINDS | {"b": "manuscript", "l": "computer file"}
_CLASSIFICATIONS = {"675": "udc", "676": "ddc", "680": "lcc"}
_NAME_TAGS = ("700", "701", "702", "710", "711", "712", "720", "721", "722")
# A degree's grantor, a distributor, a donor, a former owner, a printer and a publisher.
_NOT_AUTHORS = {"295", "310", "320", "390", "610", "650"}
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


def metadata(marc: Marc, generated: Container[int]) -> Iterator[tuple[str, str]]:
    """Yield each name and value, but for those of the fields at the places in `generated`."""
    year = year_in(marc.first("100", "a")[9:13])
    kind = marc.kind(_KINDS)
    for place, field in enumerate(marc.fields):
        if place in generated or field.control_field:
            if field.tag in ("003", "009") and (field.data or "").startswith("http"):
                yield "link", field.data or ""  # The BnF has its permanent link in either.
            continue
        tag = field.tag
        if tag in _NAME_TAGS:
            roles = field.get_subfields("4")
            if not roles or set(roles) - _NOT_AUTHORS:
                yield "authors", _name(field)
        elif tag == "210" or (tag == "214" and field.indicator2 in "0 "):
            for name, code in ("place", "a"), ("publisher", "c"):
                yield from ((name, value) for value in imprint_names(field.get_subfields(code)))
            year = year or year_in(field.get("d") or "")
        elif tag == "225":
            yield "source", readable(field.get("a") or "")
        elif tag in ("410", "461", "463"):
            yield "source", readable(_linked_title(field))
        elif tag in _CLASSIFICATIONS or tag == "686":
            scheme = _CLASSIFICATIONS.get(tag) or field.get("2")
            for code in field.get_subfields("a"):
                yield "classes", f"{scheme}: {code}" if scheme else code
        elif tag == "200":
            yield from (("translations", _parallel(value)) for value in field.get_subfields("d"))
        elif tag in ("510", "541"):
            yield "translations", _title(field)
        elif tag == "328":
            kind = "thesis"
        elif tag == "856":
            yield from (("link", value) for value in field.get_subfields("u"))
        elif tag == "017" and field.get("2") == "doi" and (doi := field.get("a")):
            yield "link", doi_link(doi)
    yield from (("year", year), ("type", kind))


def organisations(marc: Marc) -> set[str]:
    """Return those of the record's authors that are no people."""
    return {tidy(_name(field)) for field in marc.tagged("710", "711", "712")}


def _name(field: Field) -> str:
    pieces = (readable(value).rstrip(",") for value in field.get_subfields("a", "b"))
    return (". " if field.tag.startswith("71") else ", ").join(filter(None, pieces))


def _linked_title(field: Field) -> str:
    """Return the title in $t, or that of the field 200 that $1 embeds."""
    pairs = pairwise(field.subfields)
    embedded = (title.value for link, title in pairs if (link.code, link.value[:3]) == ("1", "200"))
    return field.get("t") or next(embedded, "")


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
