"""Changing a document without disturbing its layout, and writing it."""

import re

from lxml import etree

from keyco.errors import KeycoError
from keyco.formats.xml.elements import Element
from keyco.messages import Message

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'

_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def add(parent: Element, tag: str, after: Element | None = None) -> Element:
    """Add a child in the parent's namespace and indent, last unless `after` says where."""
    namespace = etree.QName(parent).namespace
    child = etree.SubElement(parent, f"{{{namespace}}}{tag}" if namespace else tag)
    previous = child.getprevious() if after is None else after
    if previous is not None:
        previous.addnext(child)
        if not (previous.tail or "").strip() and not (parent.text or "").strip():
            child.tail, previous.tail = previous.tail, parent.text
    return child


def remove(element: Element) -> None:
    """Take an element out, leaving the next one indented as it was."""
    if (parent := element.getparent()) is None:
        return
    if (previous := element.getprevious()) is not None and not (previous.tail or "").strip():
        previous.tail = element.tail
    parent.remove(element)


def serialised(element: Element) -> bytes:
    return etree.tostring(element, encoding="UTF-8", xml_declaration=False, with_tail=False)


def document(root: Element) -> bytes:
    """Serialise an element as a file, with the comments and instructions that came before it."""
    before = list(root.itersiblings(preceding=True)) if root.getparent() is None else []
    return DECLARATION + b"".join(serialised(node) + b"\n" for node in (*reversed(before), root))


def checked(value: str) -> str:
    """Return text as it is, or refuse it if XML and MARC have no way to hold it."""
    if unfit := _UNFIT.search(value):
        raise KeycoError(Message("it holds the control character U+{code:04X}", code=ord(unfit[0])))
    return value


def writable(value: str) -> str:
    """Return text on one line, checked."""
    return checked(" ".join(value.split()))
