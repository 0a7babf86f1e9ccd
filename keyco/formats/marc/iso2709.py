"""MARC records in ISO 2709, the binary exchange format."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import cast

import pymarc
from pymarc import Field, Leader, Subfield

from keyco.errors import KeycoError
from keyco.formats.entries import Refusal, Unreadable
from keyco.formats.files import File
from keyco.formats.marc import charsets
from keyco.formats.marc.fields import Edit, Marc, Unparsed, control_field
from keyco.messages import Message

MAX_RECORD_BYTES = 99_999
MAX_FIELD_BYTES = 9_999

_END_OF_RECORD, _END_OF_FIELD = b"\x1d", b"\x1e"
_BAD_CODE = re.compile(rb"\x1f[\x80-\xff]")
_FILLER = b"\r\n\t \0\x1a\xef\xbb\xbf"

# It would warn of the indicators of every field without subfields, which are put right here.
logging.getLogger("pymarc").setLevel(logging.ERROR)


def split(file: File) -> Iterator[Unparsed | Refusal]:
    """Cut records at their end marks, so that one with a wrong length spoils no other."""
    number = offset = 0
    rest = b""
    dropped = 0  # Bytes of the record in `rest` that were let go, since it is too long anyway
    with file.open() as stream:
        while block := stream.read(2**16):
            *records, rest = (rest + block).split(_END_OF_RECORD)
            for data in records:
                number += 1
                position = _position(number, offset)
                whole = data.lstrip(_FILLER) + _END_OF_RECORD
                if dropped:
                    yield file.refusal(position, _too_long(dropped + len(whole)))
                else:
                    yield Unparsed(position, whole, partial(parse, whole))
                offset += dropped + len(data) + 1
                dropped = 0
            if len(rest) > MAX_RECORD_BYTES:
                begun = rest.lstrip(_FILLER)
                offset += len(rest) - len(begun)
                rest = begun[:MAX_RECORD_BYTES]
                dropped += len(begun) - len(rest)
    if rest.strip(_FILLER):
        reason = Message("the file breaks off here, or is not ISO 2709")
        raise Unreadable(reason, _position(number + 1, offset))


def parse(data: bytes, *, strict: bool = True) -> Marc:
    """Read a record: as UTF-8 if it is valid UTF-8, and else in the sets that it declares.

    Unless `strict`, a character that cannot be read becomes U+FFFD.
    """
    raw = _undecoded(data)
    decode = _decoder(data, raw, strict)
    return Marc(raw.leader, [_decoded(field, decode) for field in raw.fields])


def changed(data: bytes, edit: Edit) -> bytes:
    """Apply an edit. The other fields keep their bytes, unless the record must become UTF-8."""
    raw = _undecoded(data)
    new = [field for field in edit if isinstance(field, Field)]
    in_utf8 = charsets.is_utf8(data) and not data.isascii()
    if in_utf8 or all(str(field).isascii() for field in new):
        return _joined(raw.leader, raw.edited(edit).fields)
    return serialised(parse(data).edited(edit))


def serialised(marc: Marc) -> bytes:
    marc = marc.in_unicode()
    return _joined(marc.leader, marc.fields)


def _position(number: int, offset: int) -> str:
    return Message("record {number} (byte {offset:,})", number=number, offset=offset)


def _too_long(size: int) -> str:
    return Message(
        "it takes {size:,} bytes, and ISO 2709 holds {limit:,}; use MARC XML",
        size=size,
        limit=MAX_RECORD_BYTES,
    )


def _undecoded(data: bytes) -> Marc:
    if not data[:5].isdigit():
        raise KeycoError(Message("it does not start with an ISO 2709 leader"))
    if int(data[:5]) != len(data):
        raise KeycoError(
            Message(
                "its leader says {stated:,} bytes, but it has {size:,}",
                stated=int(data[:5]),
                size=len(data),
            )
        )
    try:
        # pymarc would guess at a subfield's code, and drop the character that it guessed from.
        if _BAD_CODE.search(data):
            raise ValueError(Message("a subfield has no code"))
        record = pymarc.Record(cast(str, data), to_unicode=False)
    except (pymarc.PymarcException, ValueError, IndexError) as error:
        raise KeycoError(Message("it is damaged ({cause})", cause=error)) from error
    _restore_bare_text(record.fields, data)
    values = [value for field in record.fields for _, value in field.subfields]
    values += [field.data for field in record.fields if field.data]
    if _END_OF_FIELD in b"".join(cast(list[bytes], values)):
        raise KeycoError(Message("its directory does not match its fields"))
    return Marc(str(record.leader), record.fields)


def _restore_bare_text(fields: Iterable[Field], data: bytes) -> None:
    """Give back its text to a field without subfields, of which pymarc keeps two characters."""
    for place, field in enumerate(fields):
        if field.control_field or field.subfields:
            continue
        entry = data[24 + 12 * place :][:12]
        text = data[int(data[12:17]) + int(entry[7:]) :][: int(entry[3:7]) - 1]
        if len(text) > 2 or not field.tag.isdigit():
            field.control_field, field.data = True, cast(str, text)


def _decoder(data: bytes, raw: Marc, strict: bool) -> Callable[[bytes], str]:
    if charsets.is_utf8(data):
        return bytes.decode
    if raw.is_unimarc:
        codes = cast(bytes, raw.first("100", "a") or b"")[26:34]
        declares_utf8 = codes.startswith(b"50")
        declaration = charsets.unimarc_declaration(codes)
        if not (strict or declaration.sets[1]):
            declaration = charsets.unimarc_declaration(b"0103")  # As release 1 stored it.
    else:
        declares_utf8 = raw.leader[9] == "a"
        declaration = charsets.MARC_8
    if declares_utf8 and data.isascii():
        return bytes.decode
    if declares_utf8 and strict:
        raise KeycoError(Message("it declares UTF-8, but holds other bytes"))
    return partial(charsets.decoded, declaration=declaration, strict=strict)


def _decoded(field: Field, decode: Callable[[bytes], str]) -> Field:
    if field.control_field:
        return control_field(field.tag, decode(cast(bytes, field.data or b"")))
    raw = cast("list[tuple[str, bytes]]", field.subfields)
    subfields = [Subfield(code, decode(value)) for code, value in raw]
    return Field(field.tag, field.indicators, subfields)


def _joined(leader: str, fields: Iterable[Field]) -> bytes:
    record = pymarc.Record(to_unicode=False)
    # Set afterwards, since the constructor would rewrite the leader as MARC 21's.
    record.force_utf8 = True
    record.leader = Leader(f"{leader[:10]:10}22{leader[12:20]:8}45{leader[22:24]:2}")
    record.fields = list(fields)
    for field in record.fields:
        codes = "".join((*(field.indicators or "  "), *(code for code, _ in field.subfields)))
        if len(field.tag.encode()) != 3 or len(codes.encode()) != 2 + len(field.subfields):
            raise KeycoError(
                Message("ISO 2709 cannot hold the tag or the codes of field {tag!r}", tag=field.tag)
            )
    data = record.as_marc()
    if len(data) > MAX_RECORD_BYTES:
        raise KeycoError(_too_long(len(data)))
    if max(map(len, data.split(_END_OF_FIELD)[1:])) >= MAX_FIELD_BYTES:
        raise KeycoError(
            Message(
                "a field is over ISO 2709's {limit:,} bytes; use MARC XML", limit=MAX_FIELD_BYTES
            )
        )
    return data
