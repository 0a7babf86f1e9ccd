"""Keyphrases, and what makes two of them the same."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from keyco.errors import KeycoError
from keyco.messages import Message

MAX_LABEL_LENGTH = 500
MAX_URI_LENGTH = 1000
MAX_KEY_BYTES = 2600
"""What a database must index of a label or a URI. PostgreSQL's limit is 2,704 for a whole row."""
SUBDIVISION = " -- "
"""What joins the parts of a heading into one label."""

# Folding makes no character longer than 33 bytes.
_SURELY_SHORT = MAX_KEY_BYTES // 33
_ACCENTS = re.compile("[\u0300-\u036f]")
# Normalising takes quadratic time in a run of combining marks. No script needs more than 30.
_MARKS = re.compile(r"([^\w\s\0-\x7f]{30})[^\w\s\0-\x7f]+")
# Of three hyphens, the first ends an open date: `Davis, Miles, 1926---Criticism`.
_DASHES = re.compile(r"(?<=\S) ?--(?!-) ?(?=\S)")
_LETTERS = ("œ", "oe"), ("æ", "ae"), ("ø", "o"), ("ł", "l")


def composed(text: str) -> str:
    """Return the text in NFC."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _MARKS.sub(r"\1", text))


def tidy(label: str) -> str:
    """Return a label as it is stored and shown: in NFC, with single spaces."""
    return " ".join((label if label.isascii() else composed(label)).split())


def label_key(label: str) -> str:
    """Return what two spellings of one label share. Accents count: `côte` is not `côté`."""
    key = tidy(label).casefold().replace("’", "'").replace("ʼ", "'").replace("‘", "'")
    return _DASHES.sub(SUBDIVISION, key) if "--" in key else key


def subdivided(label: str) -> list[str]:
    """Return a heading's main part and its subdivisions, with or without spaces at the dashes."""
    return _DASHES.split(label)


def fold(text: str) -> str:
    """Return text without case or accents, for searching and matching, never for identity."""
    return fold_key(label_key(text))


def fold_key(key: str) -> str:
    """Return `fold` of a text, given its `label_key`."""
    if key.isascii():
        return key
    # Decomposing brings capitals back: `№` becomes `No`.
    key = _ACCENTS.sub("", unicodedata.normalize("NFKD", key)).casefold()
    for letter, plain in _LETTERS:
        key = key.replace(letter, plain)
    return key


def check_lengths(label: str, uri: str = "") -> None:
    """Refuse a label or a URI that is too long to be stored."""
    if len(label) + len(uri) <= _SURELY_SHORT:
        return
    for text, limit in ((label, MAX_LABEL_LENGTH), (uri, MAX_URI_LENGTH)):
        if len(text) > limit:
            raise KeycoError(
                Message(
                    "{what} is over {limit} characters long", what=_named(text, uri), limit=limit
                )
            )
        # Folding lengthens some scripts: a Korean syllable takes nine bytes then.
        keys = () if text.isascii() else (text,) if text is uri else (label_key(text), fold(text))
        if any(len(key.encode(errors="replace")) > MAX_KEY_BYTES for key in keys):
            raise KeycoError(
                Message(
                    "{what} takes over {limit} bytes", what=_named(text, uri), limit=MAX_KEY_BYTES
                )
            )


def _named(text: str, uri: str) -> str:
    if text is uri:
        return Message("the URI {text}…", text=text[:40])
    return Message("the keyphrase {text}…", text=text[:40])


class KeyphraseType(StrEnum):
    """What a keyphrase names."""

    TOPIC = "topic"
    PLACE = "place"
    PERIOD = "period"
    PERSON = "person"
    ORGANISATION = "organisation"
    EVENT = "event"
    WORK = "work"
    FORM = "form"


class Part(NamedTuple):
    """The main part of a coded heading, or one of its subdivisions."""

    role: KeyphraseType
    text: str
    authority: str = ""
    """Its own authority number or URI."""


class Translation(NamedTuple):
    """A label in another language."""

    language: str
    text: str
    preferred: bool = True


class MarcField(NamedTuple):
    """A heading as a MARC record held it, without its links to that record's other fields."""

    dialect: str
    tag: str
    indicators: str
    subfields: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """An entry of a vocabulary. On a record, it may be no more than a label or a URI."""

    label: str = ""
    uri: str = ""
    synonyms: tuple[str, ...] = ()
    note: str = ""
    notation: str = ""
    broader: tuple[str, ...] = ()
    """Handles, as are `related` and `successor`. Narrower keyphrases name this one as broader."""
    related: tuple[str, ...] = ()
    deprecated: bool = False
    successor: str = ""
    excluded: bool = False
    """Kept on its records, but never suggested."""
    proposed: bool = False
    """Added by an indexer and not approved yet, so not suggested in a closed domain."""
    listed: bool = True
    """Otherwise it only exists while a record carries it."""
    id: int | None = None
    """A database's number for it, which outlives a change of label."""
    scheme: str = ""
    """Such as `lcsh`, `rameau` or a thesaurus's name. A free term has none."""
    type: KeyphraseType | None = None
    """None where nobody has said."""
    parts: tuple[Part, ...] = ()
    """As a coded heading gave them. After a rename, they no longer spell the label."""
    marc_field: MarcField | None = None
    translations: tuple[Translation, ...] = ()
    """Its labels in other languages than the domain's."""
    in_thesaurus: bool = False
    """A model that is limited to its thesauri suggests no others."""

    @property
    def key(self) -> str:
        """Its identity: the URI, or else the label however it is spelled."""
        return self.uri or label_key(self.label)

    @property
    def handle(self) -> str:
        """What others refer to it by: its key, unless a database has numbered it."""
        return self.key if self.id is None else handle_of(self.id)

    def label_in(self, language: str) -> str:
        """Return its preferred label in another language than the domain's, or else its label."""
        found = (each for each in self.translations if each.preferred and each.language == language)
        return next((each.text for each in found), self.label)


def handle_of(keyphrase_id: int) -> str:
    """Return the handle of a database's keyphrase. No key starts with a space."""
    return f" {keyphrase_id}"
