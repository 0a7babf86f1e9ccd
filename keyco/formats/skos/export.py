"""Writing descriptions as RDF."""

from collections.abc import Iterable, Iterator
from itertools import count
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from keyco.errors import KeycoError
from keyco.formats.entries import Place, Refusal
from keyco.formats.outputs import Target
from keyco.formats.xml import checked
from keyco.messages import Message
from keyco.thesauri.minted_uris import minted_label
from keyco.thesauri.statements import NAMESPACES, Description, expanded


def write(descriptions: Iterable[Description], target: Target) -> None:
    if target.filename.removesuffix(".gz").endswith(".nt"):
        syntax = RdfFormat.N_TRIPLES
    else:
        syntax = RdfFormat.RDF_XML if target.format == "skos-rdfxml" else RdfFormat.TURTLE
    serialize(_triples(descriptions, target), target.stream, syntax, prefixes=NAMESPACES)


def _triples(descriptions: Iterable[Description], target: Target) -> Iterator[Triple]:
    scopes = count()
    for subject, statements in descriptions:
        own, nested = [], []
        try:
            node = _resource(subject, next(scopes))
            for predicate, value, tag, inner in statements:
                scope = next(scopes)
                own.append(_triple(node, predicate, value, tag, scope))
                nested += [_triple(_resource(s, scope), p, v, t, scope) for s, p, v, t in inner]
        except (KeycoError, ValueError) as error:
            place = Place("", Message("keyphrase {label}", label=minted_label(subject) or subject))
            target.refusals.append(Refusal(place, str(error)))
            continue
        yield from own + nested


def _triple(
    subject: NamedNode | BlankNode, predicate: str, value: str, tag: str, scope: int
) -> Triple:
    term: Literal | NamedNode | BlankNode
    if tag.startswith("^"):
        term = Literal(checked(value), datatype=_named(tag[1:]))
    elif tag:
        # Thesauri are read leniently, so a language may be tagged `fr_FR`.
        term = Literal(checked(value), language=tag[1:].replace("_", "-") or None)
    else:
        term = _resource(value, scope)
    return Triple(subject, _named(expanded(predicate)), term)


def _resource(name: str, scope: int) -> NamedNode | BlankNode:
    """Blank nodes are numbered within one statement, which `scope` tells from the others."""
    return BlankNode(f"b{scope}n{name[2:]}") if name.startswith("_:") else _named(name)


def _named(uri: str) -> NamedNode:
    try:
        return NamedNode(uri)
    except ValueError:
        # Thesauri are read leniently, so a URI may hold a space.
        return NamedNode(quote(uri, safe=":/?#@!$&'()*+,;=%"))
