"""Cutting a TEI file into documents of one record each, which can be given back later."""

import re
from collections.abc import Iterator
from copy import deepcopy
from tempfile import SpooledTemporaryFile
from typing import IO

from keyco.formats import xml
from keyco.formats.files import File
from keyco.formats.tei.description import LISTED
from keyco.formats.tei.ids import ID
from keyco.formats.xml import Element

_BACK_LISTS = "{*}text/{*}back/*"
_POINTER = re.compile(rb'[" ]#([^" ]+)')


def documents(file: File) -> Iterator[tuple[str, str, Element]]:
    """Yield each document after its position and its OAI identifier, if it has one."""
    # A list's records wait on disk: the laboratories that they point to come after them all.
    with SpooledTemporaryFile(2**22) as waiting:
        listed: list[tuple[str, int]] = []
        for element in xml.ended(file, ["{*}TEI", "{*}biblFull"]):
            if _is_listed(element):
                size = waiting.write(xml.serialised(element))
                listed.append((xml.position(element), size))
                element.clear(keep_tail=True)
            elif xml.name(element) == "TEI":
                if not xml.is_deleted(element):
                    oai = xml.oai_identifier(element) if len(listed) < 2 else ""
                    for position, document in _refilled(element, waiting, listed):
                        yield position, oai, document
                xml.discard(element)
                listed.clear()
                waiting.seek(0)


def _is_listed(element: Element) -> bool:
    path = [xml.name(node) for node in (element, *element.iterancestors())]
    return path[:5] == ["biblFull", "listBibl", "body", "text", "TEI"]


def _refilled(
    shell: Element, waiting: IO[bytes], listed: list[tuple[str, int]]
) -> Iterator[tuple[str, Element]]:
    """Put each record back in a copy of its document, with the back matter that it points to."""
    if not listed:
        yield xml.position(shell), shell
        return
    for spare in shell.findall(LISTED)[1:]:
        xml.remove(spare)
    entries = _detached_back_matter(shell) if len(listed) > 1 else {}
    waiting.seek(0)
    for position, size in listed:
        data = waiting.read(size)
        document = deepcopy(shell) if len(listed) > 1 else shell
        (placeholder,) = document.findall(LISTED)
        record = xml.parse(data)
        placeholder.addprevious(record)
        xml.remove(placeholder)
        lists = document.findall(_BACK_LISTS)
        for place, entry in _pointed_to(data, entries):
            lists[place].append(xml.parse(entry))
        yield position, document


def _detached_back_matter(shell: Element) -> dict[bytes, tuple[int, bytes]]:
    entries = {}
    for place, listing in enumerate(shell.findall(_BACK_LISTS)):
        for entry in listing.findall(f"*[@{ID}]"):
            entries[entry.get(ID, "").encode()] = place, xml.serialised(entry)
            listing.remove(entry)
    return entries


def _pointed_to(data: bytes, entries: dict[bytes, tuple[int, bytes]]) -> list[tuple[int, bytes]]:
    found: dict[bytes, tuple[int, bytes]] = {}
    pointers = _POINTER.findall(data) if entries else []
    for pointer in pointers:
        if pointer in entries and pointer not in found:
            found[pointer] = entries[pointer]
            pointers += _POINTER.findall(entries[pointer][1])
    return list(found.values())
