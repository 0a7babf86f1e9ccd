"""SKOS thesauri, in RDF/XML, Turtle or N-Triples."""

from collections.abc import Iterator

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.skos.concepts import Graph
from keyco.formats.skos.export import write
from keyco.formats.skos.triples import rdf_xml, turtle
from keyco.formats.vocabularies import Concept

__all__ = ["read", "write"]


def read(file: File, options: ReadOptions) -> Iterator[Concept | Refusal]:
    graph = Graph()
    for item in rdf_xml(file) if options.format == "skos-rdfxml" else turtle(file):
        if isinstance(item, Refusal):
            yield item
        else:
            graph.add(item)
    yield from graph.concepts(options.language)
