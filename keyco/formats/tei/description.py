"""What a TEI document says about its one record."""

from collections.abc import Iterator

from keyco.formats import xml
from keyco.formats.multilingual import Versions, by_scheme, describe, language_of
from keyco.formats.raw_records import is_uri
from keyco.formats.schemes import UNSPECIFIED, names_a_machine, names_authors
from keyco.formats.xml import Element
from keyco.keyphrases import SUBDIVISION

LISTED = "{*}text/{*}body/{*}listBibl/{*}biblFull"
"""Where HAL puts its records."""

_ID_TYPES = ("inistIdentifier", "halId", "ppnSudoc", "nnt", "istex", "ark", "pubmed", "doi")


class Description:
    """A document's id, text and keyword terms, in the wanted language where it has several."""

    def __init__(self, document: Element, wanted: str) -> None:
        holders = document.findall(LISTED) or document.findall("{*}teiHeader") or [document]
        self.holder = holders[0]
        stated = self.holder.find("{*}profileDesc/{*}langUsage/{*}language")
        self.title, self.abstract, self.language = describe(
            self._titles(),
            self._abstracts(document),
            wanted,
            "" if stated is None else stated.get("ident") or xml.text(stated),
        )
        self.terms = by_scheme(self._terms(), wanted, self.language)

    @property
    def identifier(self) -> str:
        published = self.holder.findall(".//{*}publicationStmt/{*}idno")
        # Not those of `monogr`, which are the journal's or the book's.
        described = (
            *self.holder.iterfind(".//{*}biblStruct/{*}idno"),
            *self.holder.iterfind(".//{*}analytic/{*}idno"),
        )
        typed = {
            idno.get("type", "").lower(): xml.text(idno)
            for idno in reversed((*published, *described))
        }
        known = (typed.get(kind.lower(), "") for kind in _ID_TYPES)
        others = (xml.text(idno) for idno in published if "ssn" not in idno.get("type", "").lower())
        return next(filter(None, (*known, *others)), "")

    @staticmethod
    def subject(term: Element) -> tuple[str, str]:
        """Read a term. Some wrap their label in terms of their own, beside an id."""
        label = SUBDIVISION.join(map(xml.text, term.findall("{*}term") or [term]))
        uri = term.get("ref", "")
        return label, uri if is_uri(uri) else ""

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

    def _abstracts(self, document: Element) -> Versions:
        abstracts = self.holder.findall("{*}profileDesc/{*}abstract") or document.findall(
            "{*}text/{*}front/{*}div[@type='abstract']"
        )
        versions = []
        for abstract in abstracts:
            # Paragraphs are read one by one, so that the last word of one never joins the next.
            parts = [part for part in abstract.iterchildren("{*}*") if xml.name(part) != "head"]
            blocks = [abstract] if xml.is_mixed(abstract) else parts
            versions += [(xml.language(block), xml.text(block)) for block in blocks]
        return versions

    def _terms(self) -> Iterator[tuple[str, str, Element]]:
        for text_class in self.holder.iterfind("{*}profileDesc/{*}textClass"):
            for term in text_class.iter("{*}term", "{*}item"):
                keywords = next(term.iterancestors("{*}keywords"), None)
                if keywords is not None and _is_subject(term, keywords) and any(self.subject(term)):
                    yield _scheme(term, keywords), xml.language(term), term


def _scheme(term: Element, keywords: Element) -> str:
    scheme = keywords.get("scheme", "").lstrip("#") or UNSPECIFIED
    return (
        "author" if names_authors(_marks(term, keywords)) and not names_authors(scheme) else scheme
    )


def _marks(term: Element, keywords: Element) -> str:
    """Return the attributes that may say who chose a term."""
    names = ("resp", "scheme", "type")
    return " ".join(node.get(name, "") for node in (term, keywords) for name in names)


def _is_subject(term: Element, keywords: Element) -> bool:
    inner = next(term.iterancestors("{*}term"), None) is not None
    wrapper = xml.name(term) == "item" and term.find("{*}term") is not None
    return not (inner or wrapper or names_a_machine(_marks(term, keywords)))
