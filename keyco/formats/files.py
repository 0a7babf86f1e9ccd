"""A file to read, as bytes or as text."""

import math
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO, TextIO

from charset_normalizer import from_bytes

from keyco.errors import KeycoError
from keyco.formats.entries import Place, Refusal, Unreadable, at_line
from keyco.messages import Message
from keyco.records import MAX_RECORD_LENGTH

MAX_LINE_LENGTH = 16_000_000

_HEAD_SIZE = 256 * 1024
_SAMPLED_BLOCK = 64 * 1024
# By preference, each with the highest "mess ratio" that charset_normalizer may find in it.
# Almost any bytes are valid Windows-1252.
_ENCODINGS = {"utf_8": math.inf, "utf_16": math.inf, "cp1252": 0.35}
_UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)
_ASCII, _NOT_ASCII = bytes(range(128)), bytes(range(128, 256))
_PASSAGE = re.compile(rb"[\x80-\xff][^\r\n]{0,160}[\x80-\xff]*")
_LETTERS = re.compile(rb"[a-z]{10}")
_CONTROLS = bytes([*range(9), *range(14, 32)])
_DOCUMENT = re.compile(r"\s*(%PDF|\{\\rtf|<(\?xml|!doctype|html))", re.IGNORECASE)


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
        folder, slash, _ = self.name.rpartition("/")
        return File(folder + slash + "/".join(path.parts[len(self.path.parts) - 1 :]), path)

    def refusal(self, position: str, reason: str | Exception) -> Refusal:
        if not isinstance(reason, str | KeycoError):
            cause = getattr(reason, "strerror", None) or reason
            reason = Message("it cannot be read ({cause})", cause=cause)
        return Refusal(Place(self.name, position), str(reason))

    @cached_property
    def _first_bytes(self) -> bytes:
        with self.path.open("rb", buffering=0) as stream:
            return stream.read(_HEAD_SIZE)

    @cached_property
    def head(self) -> str:
        """Its beginning, good enough to recognise a format by: only its ASCII is sure."""
        codec = "utf_16" if self._first_bytes.startswith(_UTF16_MARKS) else "utf_8"
        return self._first_bytes.decode(codec, "replace").removeprefix("\ufeff")

    @cached_property
    def is_text(self) -> bool:
        """Whether it is plain text, which may hold a stray control character but no markup."""
        encoded = self.head.encode()
        controls = len(encoded) - len(encoded.translate(None, _CONTROLS))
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
            raise Unreadable(Message("it is not plain text"))
        if not self._encoding:
            raise Unreadable(
                Message("it is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
            )
        codec = "utf_8_sig" if self._encoding == "utf_8" else self._encoding
        self._stream = stream = self.path.open(
            encoding=codec, errors="surrogateescape", newline=newline
        )
        return stream

    def text(self) -> str:
        """Return all of a file that is no more than one record."""
        with self.open_text() as stream:
            # Asking for all that it may have would set aside that much memory for each file.
            is_short = len(self._first_bytes) < _HEAD_SIZE
            text = stream.read(-1 if is_short else MAX_LINE_LENGTH + 1)
        if len(text) > MAX_LINE_LENGTH:
            raise _too_long("")
        return text

    def raw_lines(self, newline: str | None = None) -> Iterator[str]:
        with self.open_text(newline) as stream:
            lines = iter(partial(stream.readline, MAX_LINE_LENGTH + 1), "")
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise _too_long(at_line(number))
                yield line

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the lines that are not blank, with their numbers."""
        for number, line in enumerate(self.raw_lines(), 1):
            # Files joined end to end keep their byte-order marks.
            content = line.lstrip("\ufeff").rstrip("\n\x1a")
            if content and not content.isspace():
                yield number, content

    @cached_property
    def _encoding(self) -> str | None:
        # Not `best()`, which takes valid UTF-8 that looks odd, such as `½`, for Windows text.
        matches = from_bytes(
            _sample(self._first_non_ascii_block()),
            cp_isolation=[*_ENCODINGS],
            threshold=math.inf,
            preemptive_behaviour=False,
        )
        fitting = {each.encoding for each in matches if each.chaos < _ENCODINGS[each.encoding]}
        return next((name for name in _ENCODINGS if name in fitting), None)

    def _first_non_ascii_block(self) -> bytes:
        """Return that block up to the end of a line, or all of a short file."""
        if len(self._first_bytes) <= _SAMPLED_BLOCK:
            return self._first_bytes
        with self.path.open("rb") as stream:
            while (block := stream.read(_SAMPLED_BLOCK)) and block.isascii():
                pass
            return block + stream.readline(_SAMPLED_BLOCK)


def _sample(block: bytes) -> bytes:
    """Return the passage with most bytes outside ASCII.

    Left to itself, the library decodes a whole file and judges five pieces, which may be ASCII.
    """
    if block.startswith(_UTF16_MARKS):  # It cannot be cut into passages.
        return block[:2]
    best = max(
        _PASSAGE.finditer(block),
        # The block's end may cut a character.
        key=lambda each: (each.end() < len(block), len(each[0].translate(None, _ASCII))),
        default=None,
    )
    if best is None:
        return b""
    before = block[max(best.start() - 16, 0) : best.start()].translate(None, _NOT_ASCII)
    # The library counts a word of 24 letters as mess, as a German compound may be.
    return _LETTERS.sub(lambda run: run[0] + b" ", before + best[0])


def _too_long(position: str) -> Unreadable:
    reason = Message(
        "it has over {length:,} characters; a record's limit is {limit:,}",
        length=MAX_LINE_LENGTH,
        limit=MAX_RECORD_LENGTH,
    )
    return Unreadable(reason, position)
