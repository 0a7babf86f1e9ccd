"""Dublin Core, simple or qualified, in any wrapper: OAI-PMH, SRU, RDF or a catalogue's own."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from keyco.formats import xml
from keyco.formats.cleaning import as_uri, given_abstract
from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.mesh import headings
from keyco.formats.multilingual import by_scheme, describe
from keyco.formats.raw_records import RawRecord, Scheme
from keyco.formats.schemes import names_a_machine, names_authors, scheme_code
from keyco.formats.xml import Element
from keyco.keyphrases import Keyphrase

_NAMESPACES = "{http://purl.org/dc/"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
_CLASSIFICATIONS = ("ddc", "lcc", "udc", "nlm", "classification")
# Simple Dublin Core cannot name a scheme, so OpenAIRE, DINI and HAL mark class codes in the text.
_CLASS_CODE = re.compile(
    r"info:eu-repo/classification/(?:(?P<openaire>[\w-]+)/)?|(?P<dini>(?i:ddc|udc|jel|msc)) ?:"
    r"|\[(?P<hal>[A-Z]{2,}(?:\.[A-Z0-9_-]+)*)\] ?\w"
)
_UNNAMED = "subject"
# Each name takes the first of its terms that the record has. Older DSpaces have only contributors.
_METADATA = {
    "authors": ("creator", "contributor"),
    "source": ("isPartOf", "source"),
    "publisher": ("publisher",),
    "year": ("issued", "created", "date"),
    "type": ("type",),
}
_YEAR = re.compile(r"(?<!\d)\d{4}(?=\D|$|\d{4}$)")
_MOMENT = re.compile(r"T\d\d:|embargo")
# HAL says who a paper is for in a description of its own.
_NOT_ABSTRACTS = ("International audience", "National audience", "Local audience")


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    for record in xml.records(file, None, _is_record):
        yield _raw_record(record, options.language, options.separator or ";")


@lru_cache(maxsize=256)
def _term_name(tag: str) -> str:
    """Return the name of the term that a tag stands for, if it does."""
    name = tag.rpartition("}")[2] if tag.startswith(_NAMESPACES) else ""
    return "" if name in ("dc", "qualifieddc") else name


def _is_term(element: Element) -> bool:
    return bool(_term_name(str(element.tag)))


def _is_record(element: Element) -> bool:
    """A record is whatever holds the terms, unless it only describes a term's value."""
    return (
        len(element) > 0
        and any(map(_is_term, element))
        and not any(map(_is_term, (element, *element.iterancestors())))
        and not xml.is_about_a_record(element)
    )


def _raw_record(record: Element, wanted: str, separator: str) -> RawRecord:
    terms: dict[str, list[Element]] = {}
    for term in record:
        if name := _term_name(str(term.tag)):
            terms.setdefault(name, []).append(term)
    titles = _versions(terms.get("title", []) + terms.get("alternative", []))
    title, abstract, language = describe(
        titles,
        _abstracts(_versions(terms.get("abstract") or terms.get("description", []))),
        wanted,
        next(map(xml.text, terms.get("language", [])), ""),
    )
    grouped = by_scheme(_subjects(terms.get("subject", []), separator), wanted, language)
    identifiers = [xml.text(term) for term in terms.get("identifier", [])]
    given = (xml.oai_identifier(record), record.get(f"{_RDF}about"), *map(as_uri, identifiers))
    metadata = {
        **_metadata(terms),
        "link": [each for each in identifiers if each.startswith(("http://", "https://"))],
        "translations": [text for _, text in titles if text != title],
    }
    return RawRecord(
        xml.position(record),
        next(filter(None, (*given, *identifiers)), ""),
        title,
        abstract,
        language,
        [_scheme(name, subjects) for name, subjects in grouped.items()],
        metadata={name: values for name, values in metadata.items() if values},
    )


def _scheme(name: str, subjects: list[tuple[str, str]]) -> Scheme:
    base = name.partition("@")[0]
    are_classes = base in _CLASSIFICATIONS
    on_request = "@" in name or are_classes or names_authors(name)
    if base == _UNNAMED or names_authors(base):
        return Scheme(name, subjects, on_request, keywords=True)
    coded = []
    for label, uri in subjects:
        scheme, notation = _class_code(base, label) if are_classes else (base, "")
        coded.append(Keyphrase(label, uri, scheme=scheme_code(scheme), notation=notation))
    return Scheme(name, coded, on_request, keywords=not are_classes, classes=are_classes)


def _metadata(terms: dict[str, list[Element]]) -> dict[str, list[str]]:
    found = {
        name: [xml.text(term) or term.get(f"{_RDF}resource", "") for term in terms[given[0]]]
        for name, choices in _METADATA.items()
        if (given := [choice for choice in choices if choice in terms])
    }
    if "year" in found:
        # DSpace adds the moments at which it took the record in.
        dates = sorted(found["year"], key=lambda date: (bool(_MOMENT.search(date)), date))
        found["year"] = [year[0] for date in dates if (year := _YEAR.search(date))][:1]
    if "type" in found:
        found["type"] = [each.removeprefix("info:eu-repo/semantics/") for each in found["type"]]
    return found


def _class_code(scheme: str, text: str) -> tuple[str, str]:
    """Return the classification that a class code belongs to, and its notation."""
    match = _CLASS_CODE.match(text)
    if not match:
        return scheme, text
    if match["hal"]:
        return "haldomain", match["hal"].lower()
    return (match["openaire"] or match["dini"] or scheme).lower(), text[match.end() :].strip()


def _versions(terms: list[Element]) -> list[tuple[str, str]]:
    return [(xml.language(term), xml.text(term)) for term in terms]


def _abstracts(descriptions: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Leave out the descriptions that are notices, links, or only the beginning of another."""
    neighbours = pairwise(sorted({text for _, text in descriptions}))
    shortened = {text for text, following in neighbours if following.startswith(text)}
    return [
        (tag, text)
        for tag, text in descriptions
        if given_abstract(text)
        and not (text in shortened or text in _NOT_ABSTRACTS or as_uri(text))
    ]


def _subjects(terms: list[Element], separator: str) -> Iterator[tuple[str, str, tuple[str, str]]]:
    for term in terms:
        scheme = (term.get(_TYPE) or term.get("scheme") or _UNNAMED).rpartition(":")[2].lower()
        text, uri = xml.text(term), term.get(f"{_RDF}resource", "")
        if _CLASS_CODE.match(text):
            yield "classification", "", (text, uri)
        elif not names_a_machine(scheme):
            labels = [text] if uri or as_uri(text) else filter(str.strip, text.split(separator))
            for label in labels:
                is_mesh = scheme == "mesh" or "*" in label
                for heading in headings(label) if is_mesh and not uri else [label]:
                    yield scheme, xml.language(term), (heading, uri)
