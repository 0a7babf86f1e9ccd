"""What an element says: its name, text, language and position."""

import re

from lxml import etree

from keyco.formats.entries import at_line

Element = etree._Element

LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_AFTER_A_HYPHEN = re.compile(r"\n(?<=\w[-\u00ad]\n)")


def position(element: Element) -> str:
    return at_line(element.sourceline)


def name(element: Element) -> str:
    """Return a tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def text(element: Element | None) -> str:
    """Return all the text inside, without the indents of the file.

    Of its line breaks, only those after a hyphen stay, since they may break a word.
    """
    if element is None:
        return ""
    written = "".join(element.itertext()) if len(element) else element.text or ""
    if "\n" in written and (lines := _AFTER_A_HYPHEN.split(written))[1:]:
        return "\n".join(" ".join(line.split()) for line in lines).strip()
    return " ".join(written.split())


def is_mixed(element: Element) -> bool:
    """Tell whether an element holds text of its own, beside any children."""
    return any((text or "").strip() for text in (element.text, *(each.tail for each in element)))


def language(element: Element) -> str:
    """Return the `xml:lang` that applies to an element."""
    node: Element | None = element
    while node is not None:
        if (tag := node.get(LANG)) is not None:
            return tag
        node = node.getparent()
    return ""
