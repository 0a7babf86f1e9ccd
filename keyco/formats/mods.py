"""MODS, alone, in a collection or inside another reply."""

import re
from collections.abc import Iterator

from keyco.formats import xml
from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.multilingual import by_scheme, describe
from keyco.formats.raw_records import RawRecord, Scheme, Subject
from keyco.formats.schemes import UNSPECIFIED, names_a_machine, names_authors
from keyco.formats.xml import Element
from keyco.keyphrases import SUBDIVISION

_HREF = "{http://www.w3.org/1999/xlink}href"
_NOT_HEADINGS = ("cartographics", "geographicCode")
_KEYWORDS = re.compile(r"key.?word|mots?.cl|kwd")
_NAME_ORDER = ("family", "given", None, "termsOfAddress", "date")


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    for mods in xml.records(file, ["{*}mods"], lambda element: True):
        yield _raw_record(mods, options.language)


def _raw_record(mods: Element, wanted: str) -> RawRecord:
    proper_first = sorted(mods.iterfind("{*}titleInfo"), key=lambda info: "type" in info.attrib)
    terms = mods.findall("{*}language/{*}languageTerm")
    stated = xml.text(min(terms, key=lambda term: term.get("type") != "code", default=None))
    title, abstract, language = describe(
        [(_language(info), _title(info)) for info in proper_first],
        [(_language(each), xml.text(each)) for each in mods.iterfind("{*}abstract")],
        wanted,
        stated,
    )
    schemes = [
        Scheme(name, subjects, on_request="@" in name or names_authors(name))
        for name, subjects in by_scheme(_subjects(mods), wanted, language).items()
    ]
    return RawRecord(xml.position(mods), _identifier(mods), title, abstract, language, schemes)


def _identifier(mods: Element) -> str:
    own = (
        xml.text(each)
        for each in mods.iterfind("{*}identifier")
        if each.get("invalid") != "yes" and "issn" not in each.get("type", "").lower()
    )
    recorded = xml.text(mods.find("{*}recordInfo/{*}recordIdentifier"))
    return xml.oai_identifier(mods) or recorded or next(filter(None, own), "")


def _language(element: Element) -> str:
    nodes = (element, *element.iterchildren("{*}*"))
    tags = (node.get("lang") or node.get(xml.LANG) for node in nodes)
    return next(filter(None, tags), "") or xml.language(element)


def _title(info: Element) -> str:
    article = xml.text(info.find("{*}nonSort"))
    gap = "" if article.endswith(("'", "’", "-")) else " "
    title = f"{article}{gap}{xml.text(info.find('{*}title'))}"
    subtitles = map(xml.text, info.iterfind("{*}subTitle"))
    parts = map(xml.text, info.iterchildren("{*}partNumber", "{*}partName"))
    return ". ".join(filter(None, (" : ".join(filter(None, (title.strip(), *subtitles))), *parts)))


def _subjects(mods: Element) -> Iterator[tuple[str, str, Subject]]:
    for subject in mods.iterfind("{*}subject"):
        parts = [p for p in subject.iterchildren("{*}*") if xml.name(p) not in _NOT_HEADINGS]
        authorities = (node.get("authority") for node in (subject, *parts[:1]))
        scheme = next(filter(None, authorities), UNSPECIFIED).lower()
        label = subject.get("displayLabel", "")
        listed = scheme == UNSPECIFIED and len(parts) > 1
        # ISTEX heads a list of topics with a genre that says what they are.
        if listed and xml.name(parts[0]) == "genre":
            label = xml.text(parts.pop(0)).lower()
            scheme = scheme if _KEYWORDS.search(label) else label or scheme
        if names_a_machine(f"{scheme} {label}"):
            continue
        name = "author" if names_authors(label) else scheme
        # Without an authority, several topics are a list of keywords rather than one heading.
        if listed and {xml.name(p) for p in parts} == {"topic"}:
            for part in parts:
                yield name, _language(part) or _language(subject), (_part(part), _uri(part))
            continue
        heading = SUBDIVISION.join(filter(None, map(_part, parts)))
        uri = _uri(subject) or (_uri(parts[0]) if len(parts) == 1 else "")
        if heading or uri:
            yield name, _language(subject), (heading, uri)


def _uri(element: Element) -> str:
    return element.get("valueURI") or element.get(_HREF, "")


def _part(part: Element) -> str:
    match xml.name(part):
        case "name":
            names = part.findall("{*}namePart")
            ordered = (n for kind in _NAME_ORDER for n in names if n.get("type") == kind)
            whole = ", ".join(filter(None, map(xml.text, ordered)))
            return whole or xml.text(part.find("{*}displayForm"))
        case "titleInfo":
            return _title(part)
        case "hierarchicalGeographic":
            return SUBDIVISION.join(filter(None, map(xml.text, part.iterchildren("{*}*"))))
        case _:
            return xml.text(part)
