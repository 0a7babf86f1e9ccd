"""A `term` or a `classCode`, and the keyphrase that it stands for."""

import re
from functools import lru_cache

from keyco.formats import xml
from keyco.formats.cleaning import is_uri
from keyco.formats.schemes import UNSPECIFIED, names_authors, scheme_code
from keyco.formats.xml import Element
from keyco.keyphrases import SUBDIVISION, Keyphrase, KeyphraseType

CONTROLLED, UNCONTROLLED = "controlled", "uncontrolled"
"""The types by which Inist tells its thesaurus's terms from free ones."""

_CLASSIFICATIONS = ("cc", "ddc", "dewey", "udc", "lcc", "jel", "msc", "acm", "haldomain")
# TEI leaves the values of `type` open. These match its own names, MODS's and those of Conditor.
_TYPES = {
    KeyphraseType.PLACE: "place|geo|lieu",
    KeyphraseType.PERIOD: "period|chrono|temporal|^date",
    KeyphraseType.PERSON: "pers|family",
    KeyphraseType.ORGANISATION: "^org|corporate",
    KeyphraseType.EVENT: "event|meeting|conference",
    KeyphraseType.WORK: "title|^work",
    KeyphraseType.FORM: "genre|form$",
    KeyphraseType.TOPIC: "topic",
}


@lru_cache(maxsize=256)
def is_classification(scheme: str) -> bool:
    return scheme.partition("@")[0].lower() in _CLASSIFICATIONS


def is_class_code(term: Element, scheme: str) -> bool:
    return is_classification(scheme) or str(term.tag).endswith("classCode")


def is_inist(scheme: str) -> bool:
    return scheme.startswith("inist-")


@lru_cache(maxsize=256)
def thesaurus_of(scheme: str) -> str:
    """Return the code of a group's scheme, or nothing if its terms are free."""
    name = scheme.partition("@")[0]
    return "" if name == UNSPECIFIED or names_authors(name) else scheme_code(name)


@lru_cache(maxsize=256)
def type_named(name: str) -> KeyphraseType | None:
    return next((each for each, names in _TYPES.items() if re.search(names, name.lower())), None)


def label_of(term: Element) -> str:
    """Some terms wrap their label in terms of their own, beside an id."""
    parts = term.findall("{*}term") if len(term) else ()
    return SUBDIVISION.join(map(xml.text, parts)) if parts else xml.text(term)


def notation_of(term: Element) -> str:
    """Inist has a class's code in `key`, HAL in `n`, and TEI itself as a `classCode`'s text."""
    code = term.get("key") or term.get("n") or ""
    return code.strip() or (xml.text(term) if xml.name(term) == "classCode" else "")


def keyphrase_of(term: Element, scheme: str) -> Keyphrase:
    if is_class_code(term, scheme):
        notation = notation_of(term)
        return _keyphrase(label_of(term) or notation, term.get("ref", ""), scheme, notation)
    types = [term.get("type", ""), term.get("subtype", "")]
    if len(term):  # As in `<term><placeName>`, or the typed first part of a wrapped heading.
        types += [xml.name(term[0]), term[0].get("type") or ""]
    return _keyphrase(label_of(term), term.get("ref", ""), scheme, "", *types)


@lru_cache(maxsize=2**16)
def _keyphrase(label: str, uri: str, scheme: str, notation: str, *types: str) -> Keyphrase:
    return Keyphrase(
        label,
        uri if is_uri(uri) else "",
        notation=notation,
        scheme="" if UNCONTROLLED in types else thesaurus_of(scheme),
        type=next(filter(None, map(type_named, types)), None),
    )
