"""The character sets of ISO 2709 records: UTF-8, MARC-8, and ISO 5426 for UNIMARC."""

import re
from collections.abc import Callable
from contextlib import suppress

from pymarc import marc8_to_unicode

from keyco.errors import KeycoError
from keyco.keyphrases import composed

Decoder = Callable[[bytes], str]

# The upper half of ISO 5426, from 0xA0, sixteen to a row. A space stands for a vacant place.
_ISO_5426 = (
    " ¡„£$¥†§′‘“«♭©℗®"
    "ʻʼ‚   ‡·″’”»♯ʹʺ¿"
    "\u0309\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0308\u030a\u0315\u0313\u030b\u031b\u030c"
    "\u0327\u031c\u0326\u0328\u0325\u032e\u0323\u0324\u0332\u0333\u0329\u032d \u0360  "
    " ÆĐ   Ĳ ŁØŒ Þ   "
    " æđð ıĳ łøœßþ   "
)
_ISO_5426_TABLE = dict(enumerate(_ISO_5426, 0xA0))
_ACCENTS_FIRST = re.compile("([\u0300-\u036f]+)(.)")
# Latin-1's accented small letters fall where these sets have capitals and accents.
_NOT_ISO_5426 = re.compile(rb"[a-z][\xe0-\xef]")
_NOT_MARC_8 = re.compile(rb"[\xe0-\xea][ ,.\x1e\x1f]|\xe9[abfmpqvx]|\xe8[b-dfgl-nq-sv]")


def utf8(data: bytes) -> str:
    return data.decode()


def decoder(record: bytes, *, unimarc: bool, declares_utf8: bool) -> Decoder:
    """Choose how to decode a record. Exports in UTF-8 often still declare an older set."""
    with suppress(UnicodeDecodeError):
        text = record.decode()
        if declares_utf8 or "\x1b" not in text:
            with suppress(UnicodeError):
                if not text.isascii() and _utf8_twice(record):
                    return _utf8_twice
            return utf8
    if declares_utf8:
        raise KeycoError("it declares UTF-8, but holds other bytes")
    if b"\x1b" not in record and (_NOT_ISO_5426 if unimarc else _NOT_MARC_8).search(record):
        name = "ISO 5426" if unimarc else "MARC-8"
        raise KeycoError(f"its characters are in neither UTF-8 nor {name}; export it as UTF-8")
    return _iso_5426 if unimarc else _marc_8


def _utf8_twice(data: bytes) -> str:
    """Undo an export that took UTF-8 for Latin-1 and encoded it again."""
    return data.decode().encode("latin-1").decode()


def _marc_8(data: bytes) -> str:
    return marc8_to_unicode(data, hide_utf8_warnings=True)


def _iso_5426(data: bytes) -> str:
    text = data.decode("latin-1").translate(_ISO_5426_TABLE)
    return composed(_ACCENTS_FIRST.sub(r"\2\1", text))
