"""The character sets that came before Unicode: MARC-8, and those that UNIMARC can declare.

Both follow ISO 2022. Up to four sets of 94 characters are at hand, G0 to G3. One of them gives
the bytes below 128 their meaning, and one the bytes above. Escape sequences change which.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from pymarc.marc8_mapping import CODESETS, ODD_MAP

from keyco.errors import KeycoError
from keyco.keyphrases import composed
from keyco.messages import Message

# ISO 5426 from 0x20, sixteen to a row. A space stands for a vacant place.
_ISO_5426 = (
    " ¡„£$¥†§′‘“«♭©℗®"
    "ʻʼ‚   ‡·″’”»♯ʹʺ¿"
    "\u0309\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0308\u030a\u0315\u0313\u030b\u031b\u030c"
    "\u0327\u031c\u0326\u0328\u0325\u032e\u0323\u0324\u0332\u0333\u0329\u032d \u0360  "
    " ÆĐ   Ĳ ŁØŒ Þ   "
    " æđð ıĳ łøœßþ   "
)
# A set is known by the last letter of the escape sequence that calls it.
_UNIMARC_SETS = {b"01": "B", b"02": "N", b"03": "P", b"04": "Q", b"05": "S"}
_EAST_ASIAN = "1"
_CONTROLS = {
    0x88: "\x98",  # The start of text that sorting skips
    0x89: "\x9c",  # Its end
    0x8B: "\x8b",  # UNIMARC's marks for subscripts and superscripts
    0x8C: "\x8c",
    0x8D: "\u200d",
    0x8E: "\u200c",
}
_SLOTS = {"": 0, "(": 0, ",": 0, ")": 1, "-": 1, "*": 2, "+": 3}
# For each locking shift: the half of the bytes that it acts on, and the slot that it gives them.
_SHIFTS = {
    b"\x0f": (0, 0),
    b"\x0e": (0, 1),
    b"\x1bn": (0, 2),
    b"\x1bo": (0, 3),
    b"\x1b~": (1, 1),
    b"\x1b}": (1, 2),
    b"\x1b|": (1, 3),
}
_ESCAPE = re.compile(rb"([\x0e\x0f]|\x1b\$?[(,)*+-]?!?[0-~])")
_PRINTABLE = re.compile(rb"[ -~]*")


class Declaration(NamedTuple):
    """The sets that a record says it is in."""

    name: str
    sets: Sequence[str]
    """G0 to G3. One that keyco does not know is an empty string."""


MARC_8 = Declaration("MARC-8", ("B", "E", "", ""))


def unimarc_declaration(codes: bytes) -> Declaration:
    """Read positions 26 to 33 of UNIMARC's 100 $a."""
    g0, *others = (codes[start : start + 2] for start in range(0, 8, 2))
    first = _UNIMARC_SETS.get(g0, "" if g0.isdigit() else "B")
    stated = codes.decode("ascii", "replace").strip(" -#|") or "blank"
    name = f"100 $a/26-33: {stated}"
    return Declaration(name, (first, *(_UNIMARC_SETS.get(code, "") for code in others)))


def is_utf8(record: bytes) -> bool:
    """Exports in UTF-8 often still declare an older set. ASCII with escapes is not UTF-8."""
    if record.isascii():
        return not _ESCAPE.search(record)
    try:
        record.decode()
    except UnicodeDecodeError:
        return False
    return True


def decoded(data: bytes, declaration: Declaration, *, strict: bool = True) -> str:
    """Return a subfield's text. Unless `strict`, a byte that means nothing becomes U+FFFD."""
    if declaration.sets[0] == "B" and _PRINTABLE.fullmatch(data):
        return data.decode()
    text: list[str] = []
    accents: list[str] = []  # They come before their letter, and in Unicode after it.
    for character, is_accent in _characters(data, declaration.sets):
        if is_accent:
            accents.append(character)
        else:
            text += (character, *accents)
            accents.clear()
    if strict and (accents or "\ufffd" in text):
        raise KeycoError(
            Message(
                "its characters are neither in UTF-8 nor in a set that it declares ({name})"
                " and keyco reads; export it as UTF-8",
                name=declaration.name,
            )
        )
    return composed("".join(text + accents))


def _characters(data: bytes, declared: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yield each character, and whether it is an accent."""
    sets, halves = list(declared), [0, 1]
    for number, piece in enumerate(_ESCAPE.split(data)):
        if piece in _SHIFTS:
            half, slot = _SHIFTS[piece]
            halves[half] = slot
        elif number % 2:
            sets[_SLOTS[piece[1:-1].strip(b"$!").decode()]] = chr(piece[-1])
        else:
            yield from _run(piece, [sets[slot] for slot in halves])


def _run(data: bytes, sets: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Read bytes that hold no escape, given the sets of the lower and the upper half."""
    codes = iter(data)
    for byte in codes:
        if byte in _CONTROLS or (byte <= 0x20 and byte != 0x1B):
            yield _CONTROLS.get(byte, chr(byte)), False
            continue
        name, code = sets[byte >> 7], byte
        if name == _EAST_ASIAN:
            code = byte << 16 | next(codes, 0) << 8 | next(codes, 0)
        yield _table(name).get(code & 0x7F7F7F, ("\ufffd", False))


@cache
def _table(name: str) -> Mapping[int, tuple[str, bool]]:
    """Return a set's characters by their codes in seven bits, each with whether it is an accent."""
    if name == "P":
        places = enumerate(_ISO_5426, 0x20)
        return {code: (each, 0x40 <= code < 0x60) for code, each in places if each != " "}
    # `s` returns to ASCII, and `@` is its older international version.
    codes = CODESETS.get(ord("B" if name in ("s", "@") else name or " "), {})
    table = {code & 0x7F7F7F: (chr(point), bool(accent)) for code, (point, accent) in codes.items()}
    if name == _EAST_ASIAN:
        table |= {code: (chr(point), False) for code, point in ODD_MAP.items()}
    return {code: entry for code, entry in table.items() if code > 0x20}
