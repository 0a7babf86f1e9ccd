"""A keyphrase's coding, as JSON: its scheme, its type, its notation, its parts and its field."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase, KeyphraseType, MarcField, Part
from keyco.messages import Message

CODING_FIELDS = ("scheme", "type", "notation", "parts", "marc_field")


def coding_of(keyphrase: Keyphrase) -> dict[str, object]:
    """Return what is known of it, which is nothing for a bare label or URI."""
    coding = {
        "scheme": keyphrase.scheme,
        "type": keyphrase.type,
        "notation": keyphrase.notation,
        "parts": [part._asdict() for part in keyphrase.parts],
        "marc_field": keyphrase.marc_field and keyphrase.marc_field._asdict(),
    }
    return {name: value for name, value in coding.items() if value}


def with_coding(keyphrase: Keyphrase, coding: Mapping[str, Any]) -> Keyphrase:
    """Return the keyphrase with a coding that `coding_of` gave, or that a file holds."""
    try:
        return replace(
            keyphrase,
            scheme=_text(coding.get("scheme", "")),
            type=KeyphraseType(coding["type"]) if coding.get("type") else None,
            notation=_text(coding.get("notation", "")),
            parts=tuple(_part(**part) for part in coding.get("parts", ())),
            marc_field=_field(**coding["marc_field"]) if coding.get("marc_field") else None,
        )
    except (AttributeError, TypeError, ValueError):
        raise KeycoError(
            Message("{coding} is not a keyphrase's coding", coding=json.dumps(coding)[:60])
        ) from None


@lru_cache(maxsize=2**13)
def as_text(keyphrase: Keyphrase) -> str:
    """Return its coding as one string, for a database. It is empty if nothing is known."""
    coding = coding_of(keyphrase)
    return json.dumps(coding, ensure_ascii=False, separators=(",", ":")) if coding else ""


@lru_cache(maxsize=2**16)
def from_text(coding: str) -> Keyphrase:
    """Return a keyphrase without a name, with the coding that `as_text` gave."""
    return with_coding(Keyphrase(), json.loads(coding or "{}"))


def commonest_coding(counts: Mapping[str, int]) -> str:
    """Choose among codings as text. One with a scheme, then one with parts, wins however rare."""

    def rank(coding: str) -> tuple[bool, bool, int, int, str]:
        carried = from_text(coding)
        is_heading = bool(carried.parts)
        return not carried.scheme, not is_heading, -counts[coding], -len(coding), coding

    return min(filter(None, counts), key=rank, default="")


def _part(role: str, text: object, authority: object = "") -> Part:
    return Part(KeyphraseType(role), _text(text), _text(authority))


def _field(dialect: object, tag: object, indicators: object, subfields: list[Any]) -> MarcField:
    pairs = tuple((_text(code), _text(value)) for code, value in subfields)
    if len(_text(indicators)) < 2:
        raise ValueError
    return MarcField(_text(dialect), _text(tag), _text(indicators), pairs)


def _text(value: object) -> str:
    """Return text that a database can store. Half a surrogate pair does not encode."""
    if not isinstance(value, str):
        raise TypeError
    return value.encode().replace(b"\0", b" ").decode()
