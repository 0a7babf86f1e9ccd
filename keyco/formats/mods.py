"""MODS, alone, in a collection or inside another reply."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from keyco.formats import xml
from keyco.formats.entries import ReadOptions
from keyco.formats.files import File
from keyco.formats.imprints import NOT_AUTHORS, doi_link, year_in
from keyco.formats.multilingual import by_scheme, describe
from keyco.formats.raw_records import RawRecord, Scheme, Subject
from keyco.formats.schemes import UNSPECIFIED, names_a_machine, names_authors, scheme_code
from keyco.formats.xml import Element
from keyco.keyphrases import SUBDIVISION, Keyphrase, KeyphraseType, Part

_HREF = "{http://www.w3.org/1999/xlink}href"
_NOT_HEADINGS = ("cartographics", "geographicCode")
_KEYWORDS = re.compile(r"key.?word|mots?.cl|kwd")
_NAME_ORDER = ("family", "given", None, "termsOfAddress", "date")
_ROLES = {
    "geographic": KeyphraseType.PLACE,
    "temporal": KeyphraseType.PERIOD,
    "genre": KeyphraseType.FORM,
}
_NAME_ROLES = {"corporate": KeyphraseType.ORGANISATION, "conference": KeyphraseType.EVENT}
_DESCRIPTIVE = [
    f"{{*}}{name}"
    for name in (
        *("name", "originInfo", "relatedItem", "genre", "typeOfResource"),
        *("classification", "location", "identifier"),
    )
]
_PUBLISHING = ("publication", "publisher", "production")
_DATES = ("dateIssued", "copyrightDate", "dateCreated")


def read(file: File, options: ReadOptions) -> Iterator[RawRecord]:
    for mods in xml.records(file, ["{*}mods"], lambda element: True):
        yield _raw_record(mods, options.language)


def _raw_record(mods: Element, wanted: str) -> RawRecord:
    inherited = xml.language(mods)
    proper_first = sorted(mods.iterchildren("{*}titleInfo"), key=lambda info: "type" in info.attrib)
    titles = [(_language(info, inherited), _title(info)) for info in proper_first]
    summaries = (each for each in mods.iterchildren("{*}abstract") if not _is_advice(each))
    abstracts = [(_language(each, inherited), xml.text(each)) for each in summaries]
    title, abstract, language = describe(titles, abstracts, wanted, _own_language(mods))
    schemes = [
        # Translations of its subjects are no keywords.
        Scheme(name, subjects, "@" in name or names_authors(name), keywords="@" not in name)
        for name, subjects in by_scheme(_subjects(mods, inherited), wanted, language).items()
    ]
    metadata = defaultdict(list)
    for name, value in _metadata(mods):
        metadata[name].append(value)
    metadata["translations"] = [
        text
        for info, (tag, text) in zip(proper_first, titles, strict=True)
        if text != title
        and (info.get("type") in (None, "translated") or tag not in ("", titles[0][0]))
    ]
    description = (_identifier(mods), title, abstract, language)
    return RawRecord(xml.position(mods), *description, schemes, metadata=metadata)


def _own_language(mods: Element) -> str:
    """Return the language of the work, not that of its summary or of its original."""
    languages = mods.findall("{*}language")
    whole = [each for each in languages if not each.get("objectPart")]
    primary = [each for each in languages if each.get("usage") == "primary"]
    terms = [
        term for each in (primary or whole)[:1] for term in each.iterchildren("{*}languageTerm")
    ]
    return xml.text(min(terms, key=lambda term: term.get("type") != "code", default=None))


def _is_advice(abstract: Element) -> bool:
    return "content advice" in f"{abstract.get('type')} {abstract.get('displayLabel')}".lower()


def _metadata(mods: Element) -> Iterator[tuple[str, str]]:
    for element in mods.iterchildren(*_DESCRIPTIVE):
        match xml.name(element):
            case "name" if _is_author(element):
                yield "authors", _name(element, ("family", "given", None))
            case "originInfo" if element.get("eventType", "publication") in _PUBLISHING:
                yield from _imprint(element)
            case "relatedItem" if element.get("type") in ("host", "series"):
                yield from (("source", _title(t)) for t in element.findall("{*}titleInfo")[:1])
            case "genre" | "typeOfResource":
                yield "type", xml.text(element)
            case "classification" if not _is_generated(element) and (code := xml.text(element)):
                scheme = element.get("authority")
                yield "classes", f"{scheme}: {code}" if scheme else code
            case "location":
                yield from (("link", xml.text(url)) for url in element.iterchildren("{*}url"))
            case "identifier" if element.get("invalid") != "yes" and (value := xml.text(element)):
                if element.get("type", "").lower() == "doi":
                    yield "link", doi_link(value)
                elif value.startswith(("http://", "https://")):
                    yield "link", value


def _is_author(name: Element) -> bool:
    """One role in the content is enough. A role's terms are that role as a code and in words."""
    roles = [
        [xml.text(term).lower() for term in terms]
        for role in name.iterchildren("{*}role")
        if (terms := role.findall("{*}roleTerm"))
    ]
    return not roles or not all(any(map(NOT_AUTHORS.match, terms)) for terms in roles)


def _imprint(origin: Element) -> Iterator[tuple[str, str]]:
    publishers = (*origin.iterchildren("{*}publisher"), *origin.iterfind("{*}agent/{*}namePart"))
    yield from (("publisher", xml.text(each)) for each in publishers)
    places = origin.iterfind("{*}place/{*}placeTerm")
    yield from (("place", xml.text(each)) for each in places if each.get("type") != "code")
    dates = (each for name in _DATES for each in origin.iterchildren(f"{{*}}{name}"))
    # A date in ISO 8601 may have no hyphens.
    years = (year_in(text[:4]) or year_in(text) for text in map(xml.text, dates))
    yield "year", next(filter(None, years), "")


def _is_generated(element: Element) -> bool:
    return "generator" in element.attrib or names_a_machine(element.get("authority", ""))


def _identifier(mods: Element) -> str:
    own = (
        xml.text(each)
        for each in mods.iterchildren("{*}identifier")
        if each.get("invalid") != "yes" and "issn" not in each.get("type", "").lower()
    )
    recorded = xml.text(mods.find("{*}recordInfo/{*}recordIdentifier"))
    return xml.oai_identifier(mods) or recorded or next(filter(None, own), "")


def _language(element: Element, inherited: str) -> str:
    """Return the language tag of an element, else of its first child with one."""
    for node in (element, *element.iterchildren("{*}*")):
        if tag := node.get("lang") or node.get(xml.LANG):
            return tag
    return element.get(xml.LANG, inherited)


def _title(info: Element) -> str:
    article = xml.text(info.find("{*}nonSort"))
    gap = "" if article.endswith(("'", "’", "-")) else " "
    title = f"{article}{gap}{xml.text(info.find('{*}title'))}"
    subtitles = map(xml.text, info.iterchildren("{*}subTitle"))
    parts = map(xml.text, info.iterchildren("{*}partNumber", "{*}partName"))
    return ". ".join(filter(None, (" : ".join(filter(None, (title.strip(), *subtitles))), *parts)))


def _subjects(mods: Element, inherited: str) -> Iterator[tuple[str, str, Subject]]:
    for subject in mods.iterchildren("{*}subject"):
        parts = [p for p in subject.iterchildren("{*}*") if not str(p.tag).endswith(_NOT_HEADINGS)]
        stated = subject.get("authority") or (parts[0].get("authority") if parts else "")
        scheme = (stated or UNSPECIFIED).lower()
        label = subject.get("displayLabel", "")
        listed = scheme == UNSPECIFIED and len(parts) > 1
        # ISTEX heads a list of topics with a genre that says what they are.
        if listed and xml.name(parts[0]) == "genre":
            label = xml.text(parts.pop(0)).lower()
            scheme = scheme if _KEYWORDS.search(label) else label or scheme
        if names_a_machine(f"{scheme} {label}"):
            continue
        name = "author" if names_authors(label) else scheme
        language = _language(subject, inherited)
        # Without an authority, several topics are a list of keywords rather than one heading.
        if listed and {xml.name(p) for p in parts} == {"topic"}:
            around = subject.get(xml.LANG, inherited)
            for part in parts:
                keyword = _heading(name, _uri(part), *_parts(part))
                yield name, _language(part, around) or language, keyword
            continue
        uri = _uri(subject) or (_uri(parts[0]) if len(parts) == 1 else "")
        heading = _heading(name, uri, *[each for part in parts for each in _parts(part)])
        if heading.label or uri:
            yield name, language, heading


@lru_cache(maxsize=2**16)
def _heading(scheme: str, uri: str, *parts: Part) -> Keyphrase:
    code = "" if scheme == UNSPECIFIED or names_authors(scheme) else scheme_code(scheme)
    parts = tuple(part for part in parts if part.text)
    return Keyphrase(
        SUBDIVISION.join(part.text for part in parts),
        uri,
        scheme=code,
        type=parts[0].role if parts else None,
        # One part in no scheme is a free term, not a coded heading.
        parts=parts if code or len(parts) > 1 else (),
    )


def _uri(element: Element) -> str:
    return element.get("valueURI") or element.get(_HREF, "")


def _parts(element: Element) -> list[Part]:
    match name := xml.name(element):
        case "name":
            role = _NAME_ROLES.get(element.get("type", ""), KeyphraseType.PERSON)
            return [Part(role, _name(element, _NAME_ORDER), _uri(element))]
        case "titleInfo":
            return [Part(KeyphraseType.WORK, _title(element), _uri(element))]
        case "hierarchicalGeographic":
            places = element.iterchildren("{*}*")
            return [Part(KeyphraseType.PLACE, xml.text(each), _uri(each)) for each in places]
        case _:
            return [Part(_ROLES.get(name, KeyphraseType.TOPIC), xml.text(element), _uri(element))]


def _name(name: Element, kinds: Sequence[str | None]) -> str:
    pieces = name.findall("{*}namePart")
    ordered = (piece for kind in kinds for piece in pieces if piece.get("type") == kind)
    return ", ".join(filter(None, map(xml.text, ordered))) or xml.text(name.find("{*}displayForm"))
