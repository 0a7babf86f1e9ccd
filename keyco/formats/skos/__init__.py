"""SKOS thesauri, in RDF/XML, Turtle, N-Triples or JSON-LD."""

from collections.abc import Callable, Iterator, Mapping

from pyoxigraph import Quad

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.files import File
from keyco.formats.skos.descriptions import Graph
from keyco.formats.skos.export import write
from keyco.formats.skos.json_ld import json_ld
from keyco.formats.skos.triples import rdf_xml, turtle
from keyco.formats.vocabularies import VocabularyEntry
from keyco.messages import Message

__all__ = ["read", "write"]

_PARSERS: Mapping[str, Callable[[File], Iterator[Quad | Refusal]]] = {
    "skos-rdfxml": rdf_xml,
    "skos-turtle": turtle,
    "skos-jsonld": json_ld,
}


def read(file: File, options: ReadOptions) -> Iterator[VocabularyEntry | Refusal]:
    graph = Graph()
    for item in _PARSERS[options.format](file):
        if isinstance(item, Refusal):
            yield item
        else:
            graph.add(item)
    for description in graph.descriptions(options.language):
        yield VocabularyEntry(
            Message("concept {subject}", subject=description.subject[:200]), description
        )
