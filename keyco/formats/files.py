"""A file to read, as bytes or as text."""

import math
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO, TextIO

from charset_normalizer import from_bytes

from keyco.formats.entries import Place, Refusal, Unreadable
from keyco.records import MAX_RECORD_LENGTH

MAX_LINE_LENGTH = 16_000_000

_HEAD_SIZE = 256 * 1024
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_DOCUMENT = re.compile(r"\s*(%PDF|\{\\rtf|<(\?xml|!doctype|html))", re.IGNORECASE)
_UTF8_LETTERS = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]|([\xc4-\xef][\x80-\xbf]{1,2}){2}")


@dataclass
class File:
    """A file on disk, under the name that the user knows it by."""

    name: str
    path: Path
    _stream: BinaryIO | TextIO | None = None

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def beside(self, path: Path) -> "File":
        """Return another file of this one's folder, or of a folder inside it."""
        relative = path.relative_to(self.path.parent).as_posix()
        return File(posixpath.join(posixpath.dirname(self.name), relative), path)

    def refusal(self, position: str, reason: object) -> Refusal:
        return Refusal(Place(self.name, position), str(reason))

    @cached_property
    def head(self) -> str:
        """Its beginning, good enough to recognise a format by."""
        with self.path.open("rb") as stream:
            data = stream.read(_HEAD_SIZE)
        wide = data.startswith(_UTF16_MARKS)
        return data.decode("utf-16" if wide else "utf-8-sig", "replace")

    @property
    def is_text(self) -> bool:
        """Whether it is plain text, which may hold a stray control character but no markup."""
        controls = len(_CONTROL.findall(self.head))
        return controls <= 2 + len(self.head) // 100 and not _DOCUMENT.match(self.head)

    @property
    def bytes_read(self) -> int:
        """How far its reader has come."""
        if self._stream is None or self._stream.closed:
            return 0
        return int(getattr(self._stream, "buffer", self._stream).tell())

    def open(self) -> BinaryIO:
        self._stream = stream = self.path.open("rb")
        return stream

    def open_text(self, newline: str | None = None) -> TextIO:
        """Open it in its encoding. A stray byte becomes a surrogate, which spoils one record."""
        if not self.is_text:
            raise Unreadable("it is not plain text")
        self._stream = stream = self.path.open(
            encoding=self._encoding, errors="surrogateescape", newline=newline
        )
        return stream

    def text(self) -> str:
        """Return all of a file that is no more than one record."""
        with self.open_text() as stream:
            return _bounded(stream.read(MAX_LINE_LENGTH + 1), "")

    def raw_lines(self, newline: str | None = None) -> Iterator[str]:
        with self.open_text(newline) as stream:
            lines = iter(partial(stream.readline, MAX_LINE_LENGTH + 1), "")
            for number, line in enumerate(lines, 1):
                yield _bounded(line, f"line {number}")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the lines that are not blank, with their numbers."""
        for number, line in enumerate(self.raw_lines(), 1):
            # Files joined end to end keep their byte-order marks.
            content = line.lstrip("\ufeff").rstrip("\n\x1a")
            if content and not content.isspace():
                yield number, content

    @cached_property
    def _encoding(self) -> str:
        sample = b""
        with self.path.open("rb") as stream:
            while sample.isascii() and (block := stream.read(_HEAD_SIZE)):
                sample = block
        if sample.startswith(_UTF16_MARKS):
            return "utf-16"
        # UTF-8 with one damaged or cut character must not pass for Windows text.
        if sample.isascii() or _UTF8_LETTERS.search(sample):
            return "utf-8-sig"
        # No threshold: whatever is valid UTF-8 is UTF-8, however odd it looks.
        fitting = from_bytes(sample, cp_isolation=["utf_8", "cp1252"], threshold=math.inf)
        return "cp1252" if [match.encoding for match in fitting] == ["cp1252"] else "utf-8-sig"


def _bounded(text: str, position: str) -> str:
    if len(text) > MAX_LINE_LENGTH:
        limit = f"a record's limit is {MAX_RECORD_LENGTH:,}"
        raise Unreadable(f"it has over {MAX_LINE_LENGTH:,} characters; {limit}", position)
    return text
