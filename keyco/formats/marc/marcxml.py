"""MARC records in XML: MARCXML, MarcXchange, or the same elements with no namespace."""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree
from pymarc import Field, Indicators, Subfield

from keyco.formats import xml
from keyco.formats.files import File
from keyco.formats.marc.fields import Edit, Marc, Unparsed, control_field
from keyco.formats.xml import Element
from keyco.messages import Message

NAMESPACE = "http://www.loc.gov/MARC21/slim"

_FIELDS = ("{*}controlfield", "{*}datafield")
# A record without a namespace takes its collection's.
_IN_NAMESPACE = re.compile(rb'<record( xmlns="%s"|>)' % NAMESPACE.encode())


def split(file: File) -> Iterator[Unparsed]:
    """Yield each record, which can be parsed until the next is asked for."""
    for number, record in enumerate(xml.records(file, ["{*}record"], _is_marc), 1):
        position = Message("record {number} ({line})", number=number, line=xml.position(record))
        yield Unparsed(
            position, xml.serialised(record), partial(_marc, record), xml.oai_identifier(record)
        )


def parse(data: bytes, *, strict: bool = True) -> Marc:
    """Read a record. XML was decoded whole when it was stored, so `strict` changes nothing."""
    return _marc(xml.parse(data))


def changed(data: bytes, edit: Edit) -> bytes:
    """Apply an edit. The other fields keep their attributes and their indents."""
    record = xml.parse(data)
    elements = list(record.iterchildren(*_FIELDS))
    previous = record.find("{*}leader")
    for field in edit:
        previous = elements[field] if isinstance(field, int) else _add(record, field, previous)
    for place in set(range(len(elements))) - {field for field in edit if isinstance(field, int)}:
        xml.remove(elements[place])
    return xml.serialised(record)


def serialised(marc: Marc) -> bytes:
    marc = marc.in_unicode()
    record = etree.Element(f"{{{NAMESPACE}}}record", nsmap={None: NAMESPACE})
    xml.add(record, "leader").text = xml.checked(marc.leader)
    for field in marc.fields:
        _add(record, field, None)
    return xml.serialised(record)


def in_namespace(data: bytes) -> bytes:
    """Return a record as a member of a MARCXML collection, also if it came as MarcXchange."""
    if _IN_NAMESPACE.match(data):
        return data
    record = xml.parse(data)
    foreign = etree.QName(record).namespace
    if foreign == NAMESPACE:
        return data
    moved = etree.Element(f"{{{NAMESPACE}}}record", nsmap={None: NAMESPACE})
    moved.attrib.update(
        {name: record.attrib[name] for name in ("type", "id") if name in record.attrib}
    )
    moved.text = record.text
    for element in record.iterdescendants(f"{{{foreign or ''}}}*"):
        element.tag = f"{{{NAMESPACE}}}{xml.name(element)}"
    moved.extend(record)
    etree.cleanup_namespaces(moved)
    return xml.serialised(moved)


def _marc(record: Element) -> Marc:
    return Marc(record.findtext("{*}leader", ""), list(map(_field, record.iterchildren(*_FIELDS))))


def _is_marc(record: Element) -> bool:
    """OAI-PMH and SRU call their wrappers `record` too."""
    return next(record.iterchildren("{*}leader", *_FIELDS), None) is not None


def _field(element: Element) -> Field:
    tag = element.get("tag", "")
    if xml.name(element) == "controlfield":
        return control_field(tag, element.text or "")
    indicators = Indicators(element.get("ind1") or " ", element.get("ind2") or " ")
    subfields = [
        Subfield(
            each.get("code") or " ", "".join(each.itertext()) if len(each) else each.text or ""
        )
        for each in element.iterchildren("{*}subfield")
    ]
    field = Field(tag)
    # pymarc would take any tag below 010 for a control field's, and drop its subfields.
    field.control_field, field.indicators, field.subfields = False, indicators, subfields
    return field


def _add(record: Element, field: Field, after: Element | None) -> Element:
    element = xml.add(record, "controlfield" if field.control_field else "datafield", after)
    element.set("tag", xml.checked(field.tag))
    if field.control_field:
        element.text = xml.checked(field.data or "")
        return element
    element.set("ind1", xml.checked(field.indicator1))
    element.set("ind2", xml.checked(field.indicator2))
    for code, value in field.subfields:
        subfield = xml.add(element, "subfield")
        subfield.set("code", xml.checked(code))
        subfield.text = xml.checked(value)
    return element
