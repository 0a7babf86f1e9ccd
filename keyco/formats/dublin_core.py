"""Dublin Core, simple or qualified, in any wrapper: OAI-PMH, SRU, RDF or a catalogue's own."""

import re
from collections.abc import Iterator

from keyco.formats import xml
from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.multilingual import by_scheme, describe
from keyco.formats.raw_records import RawRecord, Scheme, Subject, as_uri, given_abstract
from keyco.formats.schemes import names_a_machine, names_authors
from keyco.formats.xml import Element

_NAMESPACES = "{http://purl.org/dc/"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
_CLASSIFICATIONS = ("ddc", "lcc", "udc", "nlm", "classification")
# Simple Dublin Core cannot name a scheme, so OpenAIRE, DINI and HAL mark class codes in the text.
_CLASS_CODE = re.compile(
    r"info:eu-repo/classification/|(?i:ddc|udc|jel|msc) ?:|\[[A-Z]{2,}(\.[A-Z0-9_-]+)*\] ?\w"
)
# HAL says who a paper is for in a description of its own.
_NOT_ABSTRACTS = ("International audience", "National audience", "Local audience")


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    for record in xml.records(file, None, _is_record):
        yield _raw_record(record, options.language)


def _is_term(element: Element) -> bool:
    return str(element.tag).startswith(_NAMESPACES) and xml.name(element) not in (
        "dc",
        "qualifieddc",
    )


def _is_record(element: Element) -> bool:
    """A record is whatever holds the terms, unless it only describes a term's value."""
    return (
        len(element) > 0
        and any(map(_is_term, element))
        and not any(map(_is_term, (element, *element.iterancestors())))
        and not xml.is_about_a_record(element)
    )


def _raw_record(record: Element, wanted: str) -> RawRecord:
    terms: dict[str, list[Element]] = {}
    for term in filter(_is_term, record):
        terms.setdefault(xml.name(term), []).append(term)
    descriptions = _versions(terms.get("abstract") or terms.get("description", []))
    title, abstract, language = describe(
        _versions(terms.get("title", []) + terms.get("alternative", [])),
        [(tag, text) for tag, text in descriptions if _is_abstract(text, descriptions)],
        wanted,
        next(map(xml.text, terms.get("language", [])), ""),
    )
    schemes = [
        Scheme(name, subjects, "@" in name or name in _CLASSIFICATIONS or names_authors(name))
        for name, subjects in by_scheme(
            _subjects(terms.get("subject", [])), wanted, language
        ).items()
    ]
    identifiers = [xml.text(term) for term in terms.get("identifier", [])]
    given = (xml.oai_identifier(record), record.get(f"{_RDF}about"), *map(as_uri, identifiers))
    identifier = next(filter(None, (*given, *identifiers)), "")
    return RawRecord(xml.position(record), identifier, title, abstract, language, schemes)


def _versions(terms: list[Element]) -> list[tuple[str, str]]:
    return [(xml.language(term), xml.text(term)) for term in terms]


def _is_abstract(text: str, descriptions: list[tuple[str, str]]) -> bool:
    shortened = any(other != text and other.startswith(text) for _, other in descriptions)
    return bool(given_abstract(text)) and not (shortened or text in _NOT_ABSTRACTS or as_uri(text))


def _subjects(terms: list[Element]) -> Iterator[tuple[str, str, Subject]]:
    for term in terms:
        scheme = (term.get(_TYPE) or term.get("scheme") or "subject").rpartition(":")[2].lower()
        text, uri = xml.text(term), term.get(f"{_RDF}resource", "")
        if _CLASS_CODE.match(text):
            yield "classification", "", (text, uri)
        elif not names_a_machine(scheme):
            for label in [text] if uri or as_uri(text) else filter(str.strip, text.split(";")):
                yield scheme, xml.language(term), (label, uri)
