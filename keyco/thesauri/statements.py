"""RDF statements, grouped by what they are about."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from keyco.text.languages import language_code

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "dct": "http://purl.org/dc/terms/",
}

TYPE, CONCEPT = "rdf:type", NAMESPACES["skos"] + "Concept"
PREFERRED, SYNONYM, HIDDEN = "skos:prefLabel", "skos:altLabel", "skos:hiddenLabel"
SCOPE_NOTE, DEFINITION, NOTATION = "skos:scopeNote", "skos:definition", "skos:notation"
BROADER, NARROWER, RELATED, MEMBER = "skos:broader", "skos:narrower", "skos:related", "skos:member"
DEPRECATED, REPLACED_BY, REPLACES = "owl:deprecated", "dct:isReplacedBy", "dct:replaces"

Triple = tuple[str, str, str, str]
"""A subject, then a predicate, a value and a tag as in a `Statement`."""


class Statement(NamedTuple):
    """One thing that is said of a resource."""

    predicate: str
    """Its URI, shortened by `prefixed`."""
    value: str
    """A URI, a blank node such as `_:0`, or a literal's text."""
    tag: str = ""
    """`@fr`, `@` or `^datatype` for a literal. Empty for a resource."""
    nested: tuple[Triple, ...] = ()
    """What is said of the value, if it is a blank node or a label or note with a URI."""


Statements = tuple[Statement, ...]
"""In order, each once, so that equal descriptions compare equal."""


class Description(NamedTuple):
    """What is said of one resource: a concept, a collection or the thesaurus itself."""

    subject: str
    """Its URI. An entry that has none gets one that spells its label."""
    statements: Statements


def ordered(statements: Iterable[Statement]) -> Statements:
    return tuple(sorted(set(statements)))


def literal(predicate: str, text: str, language: str = "") -> Statement:
    return Statement(predicate, text, f"@{language}")


@lru_cache(maxsize=1024)
def prefixed(uri: str) -> str:
    """Return `skos:broader` for its URI. A URI outside `NAMESPACES` stays as it is."""
    for prefix, namespace in NAMESPACES.items():
        if uri.startswith(namespace):
            return f"{prefix}:{uri.removeprefix(namespace)}"
    return uri


def expanded(predicate: str) -> str:
    prefix, _, name = predicate.partition(":")
    return NAMESPACES[prefix] + name if prefix in NAMESPACES else predicate


@lru_cache(maxsize=1024)
def language_of(tag: str) -> str:
    """Return `fr` for the tag `@fr-CA`, and nothing for a literal in no language."""
    name = tag[1:].partition("-")[0].lower() if tag.startswith("@") else ""
    return "" if name == "und" else language_code(name) or name


def to_json(statements: Statements) -> str:
    return json.dumps([each if each.nested else each[:3] for each in statements])


def from_json(text: str) -> Statements:
    return tuple(
        Statement(predicate, value, tag, tuple(map(tuple, *nested)) if nested else ())
        for predicate, value, tag, *nested in json.loads(text)
    )
