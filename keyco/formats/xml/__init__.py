"""What the formats in XML share."""

from keyco.formats.xml.editing import (
    DECLARATION,
    add,
    checked,
    document,
    remove,
    serialised,
    writable,
)
from keyco.formats.xml.elements import LANG, Element, is_mixed, language, name, position, text
from keyco.formats.xml.oai import is_about_a_record, is_deleted, oai_identifier
from keyco.formats.xml.parsing import discard, ended, parse, records

__all__ = [
    "DECLARATION",
    "LANG",
    "Element",
    "add",
    "checked",
    "discard",
    "document",
    "ended",
    "is_about_a_record",
    "is_deleted",
    "is_mixed",
    "language",
    "name",
    "oai_identifier",
    "parse",
    "position",
    "records",
    "remove",
    "serialised",
    "text",
    "writable",
]
