"""XML as a stream of records. Nothing outside the file is ever loaded."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from lxml import etree

from keyco.errors import KeycoError
from keyco.formats.entries import Unreadable, at_line
from keyco.formats.files import File
from keyco.messages import Message

Element = etree._Element

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'

_OAI = "{http://www.openarchives.org/OAI/2.0/}"
# XML forbids these, but catalogues let them through, and one would end a whole dump.
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_CONTROLS_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_PACKED_AS_TEXT = re.compile(r"recordData>\s*(&lt;|<!\[CDATA\[)")
_AFTER_A_HYPHEN = re.compile(r"\n(?<=\w[-\u00ad]\n)")
_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _EmptyResolver(etree.Resolver):
    def resolve(self, url: str | None, public_id: str | None, context: Any) -> Any:
        return self.resolve_string("", context)


def _parser(tags: Sequence[str] | None = None) -> "etree.XMLPullParser":
    # Real Inist files repeat an xml:id. Not collecting ids makes libxml2 ask for the DTD.
    parser = etree.XMLPullParser(
        events=("end",), tag=tags, resolve_entities="internal", collect_ids=False
    )
    parser.resolvers.add(_EmptyResolver())
    return parser


def parse(data: bytes) -> Element:
    """Parse a record's stored source."""
    parser = _parser(["nothing"])
    parser.feed(data)
    return parser.close()


def ended(file: File, tags: Sequence[str] | None) -> Iterator[Element]:
    """Yield each element of these tags as it ends. The caller discards what it has used."""
    blocks = _blocks(file)
    return _ended(_unpacked(blocks) if _PACKED_AS_TEXT.search(file.head) else blocks, tags)


def _unpacked(reply: Iterable[bytes]) -> Iterator[bytes]:
    """Make a document of the records that an SRU reply holds as text, each at its own line."""
    yield b"<records>"
    line = 1
    for data in _ended(reply, ["{*}recordData"]):
        record = re.sub(r"<\?xml\s[^<>]*>", "", data.text or "", count=1)
        block = "\n" * ((data.sourceline or line) - line) + record
        line += block.count("\n")
        yield block.encode()
        discard(data)
    yield b"</records>"


def _ended(blocks: Iterable[bytes], tags: Sequence[str] | None) -> Iterator[Element]:
    parser = _parser(tags)
    try:
        for block in blocks:
            parser.feed(block)
            yield from _parsed_elements(parser)
    except etree.XMLSyntaxError as error:
        yield from _parsed_elements(parser)
        raise _malformed(error.msg, error.lineno) from error
    try:
        parser.close()
    except etree.XMLSyntaxError as error:
        # The events left are for elements that the parser closed itself: parts of records.
        raise _malformed(error.msg, error.lineno) from error
    yield from _parsed_elements(parser)


def records(
    file: File, tags: Sequence[str] | None, is_record: Callable[[Element], bool]
) -> Iterator[Element]:
    """Yield whole records, forgetting each after its turn. Deleted OAI records are passed over."""
    for element in ended(file, tags):
        if is_record(element):
            if not is_deleted(element):
                yield element
            discard(element)


def discard(element: Element) -> None:
    """Free an element that has been used, and everything before it."""
    element.clear(keep_tail=True)
    for node in (element, *element.iterancestors()):
        while (parent := node.getparent()) is not None and node.getprevious() is not None:
            del parent[0]


def remove(element: Element) -> None:
    """Take an element out, leaving the next one indented as it was."""
    if (parent := element.getparent()) is None:
        return
    if (previous := element.getprevious()) is not None and not (previous.tail or "").strip():
        previous.tail = element.tail
    parent.remove(element)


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


def serialised(element: Element) -> bytes:
    return etree.tostring(element, encoding="UTF-8", xml_declaration=False, with_tail=False)


def document(root: Element) -> bytes:
    """Serialise an element as a file, with the comments and instructions that came before it."""
    before = list(root.itersiblings(preceding=True)) if root.getparent() is None else []
    return DECLARATION + b"".join(serialised(node) + b"\n" for node in (*reversed(before), root))


def is_deleted(element: Element) -> bool:
    header = _oai_header(element)
    return header is not None and header.get("status") == "deleted"


def is_about_a_record(element: Element) -> bool:
    """Tell whether an element is what an OAI-PMH reply says of a record's rights or origin."""
    return next(element.iterancestors(f"{_OAI}about"), None) is not None


def oai_identifier(element: Element) -> str:
    """Return the id that an OAI-PMH reply gives to the record, if it came in one."""
    header = _oai_header(element)
    return "" if header is None else header.findtext(f"{_OAI}identifier", "").strip()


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


def checked(value: str) -> str:
    """Return text as it is, or refuse it if XML and MARC have no way to hold it."""
    if unfit := _UNFIT.search(value):
        raise KeycoError(Message("it holds the control character U+{code:04X}", code=ord(unfit[0])))
    return value


def writable(value: str) -> str:
    """Return text on one line, checked."""
    return checked(" ".join(value.split()))


def _oai_header(element: Element) -> Element | None:
    record = next(element.iterancestors(f"{_OAI}record"), None)
    return None if record is None else record.find(f"{_OAI}header")


def _blocks(file: File) -> Iterator[bytes]:
    with file.open() as stream:
        block = stream.read(2**16).lstrip()
        wide = b"\0" in block[:4]
        while block:
            yield block if wide else block.translate(_CONTROLS_AS_SPACES)
            block = stream.read(2**16)


def _parsed_elements(parser: "etree.XMLPullParser") -> Iterator[Element]:
    """Yield what has been parsed, unless libxml2 dropped an entity from it and went on."""
    for fault in parser.feed_error_log:
        if "ENTITY" in fault.type_name and fault.level < etree.ErrorLevels.FATAL:
            raise _malformed(fault.message, fault.line)
    for _, element in parser.read_events():
        yield element


def _malformed(message: str, line: int | None) -> Unreadable:
    cause = message.partition(", line ")[0].strip()
    return Unreadable(
        Message("the XML is malformed or breaks off ({cause})", cause=cause), at_line(line or 1)
    )
