"""SKOS thesauri, in RDF/XML, Turtle or N-Triples."""

from collections.abc import Iterator

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.skos.descriptions import Graph
from keyco.formats.skos.export import write
from keyco.formats.skos.triples import rdf_xml, turtle
from keyco.formats.vocabularies import VocabularyEntry

__all__ = ["read", "write"]


def read(file: File, options: ReadOptions) -> Iterator[VocabularyEntry | Refusal]:
    graph = Graph()
    for item in rdf_xml(file) if options.format == "skos-rdfxml" else turtle(file):
        if isinstance(item, Refusal):
            yield item
        else:
            graph.add(item)
    for description in graph.descriptions(options.language):
        yield VocabularyEntry(f"concept {description.subject[:200]}", description)
