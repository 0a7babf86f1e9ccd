"""The RDF property that the name of a thesaurus table's column stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from keyco.formats.cleaning import is_uri
from keyco.formats.multilingual import language_of
from keyco.formats.skos.triples import BASE
from keyco.formats.tabular.names import plain
from keyco.thesauri import statements as skos
from keyco.thesauri.statements import NAMESPACES, prefixed

_ISO_THES = "http://purl.org/iso25964/skos-thes#"
PREFIXES = NAMESPACES | {
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": NAMESPACES["dct"],
    "foaf": "http://xmlns.com/foaf/0.1/",
    "geo": "http://www.w3.org/2003/01/geo/wgs84_pos#",
    "iso-thes": _ISO_THES,
    "isothes": _ISO_THES,
    "skos-thes": _ISO_THES,
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

_OF_SKOS_TEXTS = (
    "prefLabel altLabel hiddenLabel notation definition scopeNote note historyNote editorialNote"
    " changeNote example"
)
_OF_SKOS_LINKS = (
    "broader narrower related member inScheme topConceptOf hasTopConcept exactMatch closeMatch"
    " broadMatch narrowMatch relatedMatch broaderTransitive narrowerTransitive"
)
_TEXTS = [f"skos:{name}" for name in _OF_SKOS_TEXTS.split()]
_LINKS = [
    *(f"skos:{name}" for name in _OF_SKOS_LINKS.split()),
    *(skos.TYPE, skos.REPLACED_BY, skos.REPLACES),
    *(f"{_ISO_THES}subGroup", f"{_ISO_THES}superOrdinate"),
]
# Each without regard to case and punctuation, with or without its prefix.
_KNOWN = {
    plain(prefix + re.split("[:#]", predicate)[-1]): predicate
    for predicate in (*_TEXTS, *_LINKS, skos.DEPRECATED, "dct:identifier")
    for prefix, namespace in {"": "", **PREFIXES}.items()
    if skos.expanded(predicate).startswith(namespace)
}
_TAG = r"(?P<language>[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*)"
_AT_LANGUAGE = re.compile(rf"(?P<name>.+?)\s*@\s*{_TAG}")
_THEN_LANGUAGE = re.compile(rf"(?P<name>.+?)[\W_]+{_TAG}\W*")
_SEPARATOR = re.compile(r'\(\s*separator\s*=\s*"([^"]+)"\s*\)')


@dataclass(frozen=True, slots=True)
class PropertyColumn:
    place: int
    predicate: str
    language: str = ""
    datatype: str = ""
    separator: str = ""
    by_id: bool = False
    """Its links give a row's id, as Opentheso's `broaderId` does."""

    @property
    def is_link(self) -> bool:
        return self.predicate in _LINKS

    @property
    def is_text(self) -> bool:
        return self.predicate in _TEXTS


def property_column(heading: str, place: int, prefixes: Mapping[str, str]) -> PropertyColumn:
    """Understand `skos:altLabel@fr(separator=",")`, `Pref label (fr)`, `dct:created^^xsd:date`.

    A column that names no property gets one of its own, so that its values are kept too.
    """
    separator = match[1] if (match := _SEPARATOR.search(heading)) else ""
    name, _, datatype = _SEPARATOR.sub("", heading).strip().partition("^^")
    language = ""
    spelled = _THEN_LANGUAGE.fullmatch(name)
    if spelled and _KNOWN.get(plain(spelled["name"])) not in _TEXTS:
        spelled = None
    if match := _AT_LANGUAGE.fullmatch(name) or spelled:
        name, language = match["name"], match["language"].replace("_", "-").lower()
        language = language if "-" in language else language_of(language)
    stem = plain(name)
    by_id = stem.endswith("id") and _KNOWN.get(stem.removesuffix("id")) in _LINKS
    predicate = (
        _KNOWN.get(stem.removesuffix("id") if by_id else stem)
        or prefixed(as_resource(name, prefixes))
        or BASE + re.sub(r"\W|^(?=\d)", "_", name or f"column_{place + 1}", flags=re.ASCII)
    )
    datatype = as_resource(datatype, prefixes)
    return PropertyColumn(place, predicate, language, datatype, separator, by_id)


def as_resource(text: str, prefixes: Mapping[str, str]) -> str:
    """Return the URI that a text is, whole or after a known prefix, or else nothing."""
    text = text.strip().removeprefix("<").removesuffix(">")
    prefix, colon, name = text.partition(":")
    if colon and prefix in prefixes:
        text = prefixes[prefix] + name
    return text if is_uri(text) else ""
