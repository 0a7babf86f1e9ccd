"""What a TEI document says about its one record."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from keyco.formats import xml
from keyco.formats.cleaning import is_uri
from keyco.formats.multilingual import Versions, by_scheme, describe, language_of
from keyco.formats.schemes import UNSPECIFIED, names_a_machine, names_authors
from keyco.formats.tei.terms import label_of
from keyco.formats.xml import Element

LISTED = "{*}text/{*}body/{*}listBibl/{*}biblFull"
"""Where HAL puts its records."""

OWN_ID_TYPE = "keyco"
"""Of the id that an export adds, where the record is stored under another than its file's."""

TYPOLOGIES = ("halTypology", "halOldTypology", "halTreeTypology", "typology")
"""The schemes of the class codes that give a document's type."""

_ID_HOLDERS = ("{*}publicationStmt", "{*}biblStruct", "{*}analytic")
_ID_TYPES = ("inistIdentifier", "halId", "ppnSudoc", "nnt", "istex", "ark", "pubmed", "doi")


class BibliographicDescription:
    """A document's id, text and keyword terms, in the wanted language where it has several."""

    def __init__(self, document: Element, wanted: str) -> None:
        holders = document.findall(LISTED) or document.findall("{*}teiHeader") or [document]
        self.holder = holders[0]
        """The element that describes the record: a `biblFull`, else the header, else the root."""
        stated = self.holder.find("{*}profileDesc/{*}langUsage/{*}language")
        self.titles = self._titles()
        self.title, self.abstract, self.language = describe(
            self.titles,
            [(xml.language(block), xml.text(block)) for block in self.blocks(document)],
            wanted,
            "" if stated is None else stated.get("ident") or xml.text(stated),
        )
        self.terms = by_scheme(self._terms(), wanted, self.language)

    @cached_property
    def identifiers(self) -> list[Element]:
        """Its own `idno`s: not those of `monogr`, which are the journal's or the book's."""
        holders = (each for tag in _ID_HOLDERS for each in self.holder.iter(tag))
        return [idno for holder in holders for idno in holder.iterchildren("{*}idno")]

    @property
    def identifier(self) -> str:
        typed = {idno.get("type", "").lower(): idno for idno in reversed(self.identifiers)}
        known = (xml.text(typed.get(kind.lower())) for kind in (OWN_ID_TYPE, *_ID_TYPES))
        published = self.holder.iterfind(".//{*}publicationStmt/{*}idno")
        others = (xml.text(idno) for idno in published if "ssn" not in idno.get("type", "").lower())
        return next(filter(None, (*known, *others)), "")

    def _titles(self) -> Versions:
        titles = self.holder.findall("{*}titleStmt/{*}title") or self.holder.findall(
            "{*}fileDesc/{*}titleStmt/{*}title"
        )
        if not any(map(xml.text, titles)):
            titles = self.holder.findall(".//{*}sourceDesc//{*}analytic/{*}title")
        tagged = [(language_of(xml.language(t)), t.get("type"), xml.text(t)) for t in titles]
        subtitles = [(tag, text) for tag, kind, text in tagged if kind == "sub" and text]
        return [
            (tag, " : ".join([text, *(sub for other, sub in subtitles if other in (tag, ""))]))
            for tag, kind, text in sorted(tagged, key=lambda title: title[1] not in (None, "main"))
            if kind != "sub" and text
        ]

    def blocks(self, document: Element) -> Iterator[Element]:
        """Yield the paragraphs of the abstracts, in every language."""
        abstracts = self.holder.findall("{*}profileDesc/{*}abstract") or document.findall(
            "{*}text/{*}front/{*}div[@type='abstract']"
        )
        for abstract in abstracts:
            # Paragraphs are read one by one, so that the last word of one never joins the next.
            parts = [part for part in abstract.iterchildren("{*}*") if xml.name(part) != "head"]
            yield from [abstract] if xml.is_mixed(abstract) else parts

    def _terms(self) -> Iterator[tuple[str, str, Element]]:
        for text_class in self.holder.iterfind("{*}profileDesc/{*}textClass"):
            for keywords in text_class.iter("{*}keywords"):
                yield from _listed(keywords)
            for code in text_class.iterchildren("{*}classCode"):
                scheme = code.get("scheme", "").lstrip("#")
                if scheme and scheme not in TYPOLOGIES and not names_a_machine(_marks(code)):
                    yield scheme, "", code


def _listed(keywords: Element) -> Iterator[tuple[str, str, Element]]:
    """Yield a list's terms that people chose, each after its scheme and its language."""
    language, marks = xml.language(keywords), _marks(keywords)
    scheme = keywords.get("scheme", "").lstrip("#") or UNSPECIFIED
    for term in _outermost(keywords):
        says_something = (term.text or "").strip() or label_of(term) or term.get("key")
        name = _scheme(scheme, marks + _marks(term))
        if name and (says_something or is_uri(term.get("ref", ""))):
            is_child = term.getparent() is keywords
            yield name, term.get(xml.LANG, language) if is_child else xml.language(term), term


def _outermost(parent: Element) -> Iterator[Element]:
    """Yield the terms and bare items, but not those inside a term or inside another `keywords`."""
    for child in parent.iterchildren("{*}*"):
        name = xml.name(child)
        if name == "term" or (name == "item" and child.find("{*}term") is None):
            yield child
        elif name != "keywords":
            yield from _outermost(child)


@lru_cache(maxsize=256)
def _scheme(scheme: str, marks: str) -> str:
    """Return the scheme that a term with these marks counts in; none if a program chose it."""
    if names_a_machine(marks):
        return ""
    return "author" if names_authors(marks) and not names_authors(scheme) else scheme


def _marks(element: Element) -> str:
    """Return the attributes that may say who chose a term."""
    return f"{element.get('resp', '')} {element.get('scheme', '')} {element.get('type', '')} "
