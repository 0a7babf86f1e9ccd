"""XML as a stream of records. Nothing outside the file is ever loaded."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from lxml import etree

from keyco.formats.entries import Unreadable, at_line
from keyco.formats.files import File
from keyco.formats.xml.elements import Element
from keyco.formats.xml.oai import is_deleted
from keyco.messages import Message

# XML forbids these, but catalogues let them through, and one would end a whole dump.
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_CONTROLS_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_PACKED_AS_TEXT = re.compile(r"recordData>\s*(&lt;|<!\[CDATA\[)")


def parse(data: bytes) -> Element:
    """Parse a record's stored source."""
    parser = _parser(["nothing"])
    parser.feed(data)
    return parser.close()


def records(
    file: File, tags: Sequence[str] | None, is_record: Callable[[Element], bool]
) -> Iterator[Element]:
    """Yield whole records, forgetting each after its turn. Deleted OAI records are passed over."""
    for element in ended(file, tags):
        if is_record(element):
            if not is_deleted(element):
                yield element
            discard(element)


def ended(file: File, tags: Sequence[str] | None) -> Iterator[Element]:
    """Yield each element of these tags as it ends. The caller discards what it has used."""
    blocks = _blocks(file)
    return _ended(_unpacked(blocks) if _PACKED_AS_TEXT.search(file.head) else blocks, tags)


def discard(element: Element) -> None:
    """Free an element that has been used, and everything before it."""
    element.clear(keep_tail=True)
    for node in (element, *element.iterancestors()):
        while (parent := node.getparent()) is not None and node.getprevious() is not None:
            del parent[0]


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


def _blocks(file: File) -> Iterator[bytes]:
    with file.open() as stream:
        block = stream.read(2**16).lstrip()
        wide = b"\0" in block[:4]
        while block:
            yield block if wide else block.translate(_CONTROLS_AS_SPACES)
            block = stream.read(2**16)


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
