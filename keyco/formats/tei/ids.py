"""Keeping every `xml:id` of a file valid and unique, as strict parsers demand."""

import re

from lxml import etree

from keyco.formats.xml import Element

ID = "{http://www.w3.org/XML/1998/namespace}id"

_IDENTIFIED = etree.XPath("descendant-or-self::*[@xml:id]")
_POINTING = etree.XPath("descendant-or-self::*[@*[contains(., '#')]]")
_UNFIT = re.compile(r"[^\w.-]|[ª²³µ¹º¼-¾]")
_NUMBERED = re.compile(r"(.+)\.([0-9]{1,9})")
_POINTER = re.compile(r"(?<!\S)#(\S+)")


class UniqueIds:
    """The ids of one file. An id's second use becomes `id.2`, and its third `id.3`."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def settle(self, document: Element) -> Element:
        """Change the ids that the file cannot take, with the document's pointers to them."""
        settled: dict[str, str] = {}
        for element in _IDENTIFIED(document):
            given = element.get(ID)
            element.set(ID, self._claim(given))
            settled.setdefault(given, element.get(ID))
        if changed := {old: new for old, new in settled.items() if old != new}:
            for element in _POINTING(document):
                _repoint(element, changed)
        return document

    def _claim(self, given: str) -> str:
        name = _UNFIT.sub("_", given)
        if not (name[:1].isalpha() or name.startswith("_")):
            name = f"_{name}"
        if name not in self._uses and not self._was_numbered(name):
            self._uses[name] = 1
            return name
        number = self._uses.get(name, 1) + 1
        while f"{name}.{number}" in self._uses:
            number += 1
        self._uses[name] = number
        return f"{name}.{number}"

    def _was_numbered(self, name: str) -> bool:
        """Numbered ids are not kept, or a large corpus would fill the memory with them."""
        match = _NUMBERED.fullmatch(name)
        return match is not None and 1 < int(match[2]) <= self._uses.get(match[1], 0)


def _repoint(element: Element, changed: dict[str, str]) -> None:
    for attribute, value in element.items():
        # A scheme keeps its name: the first record's taxonomy of that name serves them all.
        if attribute == "scheme" or "#" not in value:
            continue
        if value[0] == "#" and value[1:] in changed:  # Even if it holds a space.
            element.set(attribute, f"#{changed[value[1:]]}")
        else:
            element.set(attribute, _POINTER.sub(lambda p: f"#{changed.get(p[1], p[1])}", value))
