"""The statements of an RDF file."""

from collections.abc import Iterator

from pyoxigraph import Quad, RdfFormat, parse

from keyco.formats import xml
from keyco.formats.entries import Refusal, Unreadable, at_line
from keyco.formats.files import File
from keyco.formats.xml import Element
from keyco.messages import Message
from keyco.thesauri.statements import NAMESPACES

RDF = NAMESPACES["rdf"]
BASE = "https://vocabulary.invalid/"
"""What relative URIs start from. A file's own path would change with every upload."""

_OF_CONCEPTS = ("{*}prefLabel", "{*}altLabel", "{*}broader", "{*}narrower", "{*}literalForm")
_TEXTS = ("prefLabel", "altLabel", "hiddenLabel", "definition", "scopeNote", "note", "example")
_ROOT = f"{{{RDF}}}RDF"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


def turtle(file: File) -> Iterator[Quad]:
    try:
        with file.open_text() as stream:
            yield from parse(stream, RdfFormat.TURTLE, base_iri=BASE, lenient=True)
    except SyntaxError as error:
        cause = Message("the Turtle is malformed or breaks off ({cause})", cause=error.msg)
        raise Unreadable(cause, at_line(error.lineno)) from error


def rdf_xml(file: File) -> Iterator[Quad | Refusal]:
    """Parse each description alone, so that an invalid one, as DEFT's header is, spoils no other.

    lxml reads the file first, since it knows encodings and bounds the expansion of entities.
    """
    for element in _descriptions(file):
        try:
            yield from _statements(element)
        except SyntaxError as error:
            if next(element.iter(*_OF_CONCEPTS), None) is not None:
                yield file.refusal(
                    xml.position(element), Message("it is not valid RDF ({cause})", cause=error.msg)
                )


def _descriptions(file: File) -> Iterator[Element]:
    """Yield the children of rdf:RDF. Those of unusual tags wait for the next usual one to end."""
    for element in xml.ended(file, [_ROOT, "{*}Description", "{*}Concept"]):
        parent = element.getparent()
        if element.tag == _ROOT:
            whole = list(element.iterchildren("{*}*"))
        elif parent is None:  # One description needs no rdf:RDF around it.
            if f"{{{RDF}}}about" in element.attrib:
                yield element
            continue
        elif parent.tag == _ROOT:
            whole = [*reversed(list(element.itersiblings("{*}*", preceding=True))), element]
        else:
            continue
        for description in whole:
            if len(description) or description.attrib:  # `discard` leaves an empty element.
                yield description
        xml.discard(element)


def _statements(description: Element) -> list[Quad]:
    root = next(description.iterancestors(), description)
    for name in (xml.LANG, _XML_BASE):
        if name in root.attrib and name not in description.attrib:
            description.set(name, root.attrib[name])
    try:
        return _parsed(description)
    except SyntaxError:
        _mend(description)
        return _parsed(description)


def _mend(description: Element) -> None:
    """Undo what thesaurus tools write although RDF forbids it, where the meaning is plain."""
    for element in list(description.iter("{*}*")):
        for name in ("about", "resource", "ID"):
            if name in element.attrib:
                element.set(f"{{{RDF}}}{name}", element.attrib.pop(name))
        if f"{{{RDF}}}resource" in element.attrib:
            element.text = None
        elif xml.name(element) in _TEXTS and _has_markup(element):
            element.text, element[:] = xml.text(element), []


def _has_markup(element: Element) -> bool:
    return xml.is_mixed(element) or any("}" not in str(child.tag) for child in element)


def _parsed(description: Element) -> list[Quad]:
    return list(parse(xml.serialised(description), RdfFormat.RDF_XML, base_iri=BASE, lenient=True))
