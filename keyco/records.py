"""Bibliographic records."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import chain
from typing import Any, Self

from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase
from keyco.messages import Message
from keyco.plain import plain

MAX_RECORD_LENGTH = 500_000
MAX_ID_LENGTH = 500
MAX_KEYPHRASES = 500
MAX_METADATA_LENGTH = 500_000

Metadata = Mapping[str, tuple[str, ...]]
"""What else a file says of a record, by name: `authors`, `source`, `year` and so on."""


@dataclass(frozen=True, slots=True)
class Source:
    """A record as it arrived, kept so that an export can give it back."""

    format: str
    data: bytes
    subjects: str = ""
    """The scheme or field of `data` that its keyphrases were read from."""
    read_as: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For a subject that an earlier release read otherwise: the label that it took, if any."""


@dataclass(frozen=True, slots=True)
class Provenance:
    """Says that keyco chose a record's keyphrases, and that no indexer has reviewed them."""

    made_on: date
    scores: tuple[float, ...]
    """One for each keyphrase."""


@dataclass(frozen=True, slots=True)
class Record:
    """An id, a title and an abstract; with keyphrases, it is training data."""

    id: str
    title: str = ""
    abstract: str = ""
    language: str = ""
    keyphrases: tuple[Keyphrase, ...] = ()
    source: Source | None = field(default=None, compare=False, repr=False)
    metadata: Metadata = field(default_factory=dict, hash=False)
    provenance: Provenance | None = field(default=None, compare=False, repr=False)
    """Given for a writer, which then marks the keyphrases as machine-made."""

    def __post_init__(self) -> None:
        if len(self.id) > MAX_ID_LENGTH:
            raise KeycoError(
                Message(
                    "the id {id}… is over {limit} characters long",
                    id=self.id[:40],
                    limit=MAX_ID_LENGTH,
                )
            )
        if (length := len(self.title) + len(self.abstract)) > MAX_RECORD_LENGTH:
            raise KeycoError(
                Message(
                    "record {id} has {length:,} characters; the limit is {limit:,}",
                    id=self.id,
                    length=length,
                    limit=MAX_RECORD_LENGTH,
                )
            )

    @property
    def text(self) -> str:
        """The plain forms of the title and the abstract, with a line break between them.

        Every offset counts characters of this. An export writes `title` and `abstract` instead.
        """
        return f"{plain(self.title)}\n{plain(self.abstract)}"

    @property
    def digest(self) -> str:
        """A fingerprint of the text as it came, blind to its white space."""
        words = " ".join(f"{self.title} {self.abstract}".split())
        return hashlib.blake2b(words.encode(errors="replace"), digest_size=12).hexdigest()

    def as_json(self) -> dict[str, Any]:
        """Return all but the keyphrases and the source, as plain values."""
        return {
            "id": self.id,
            "title": self.title,
            "abstract": self.abstract,
            "language": self.language,
            "metadata": dict(self.metadata),
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**{**fields, "metadata": metadata_from_json(fields["metadata"])})


def metadata_from_json(lists: Mapping[str, list[str]]) -> Metadata:
    """The names are sorted, since PostgreSQL does not keep their order."""
    return {name: tuple(lists[name]) for name in sorted(lists)}


def check_counts(record: Record, keyphrases: int = 0) -> None:
    """Refuse a record that brings too many keyphrases, or too much metadata.

    `keyphrases` counts those that it is still to get. A `Record` does not check these limits
    itself, so that one that is stored can always be read.
    """
    if (count := len(record.keyphrases) + keyphrases) > MAX_KEYPHRASES:
        raise KeycoError(
            Message(
                "record {id} has {count:,} keyphrases; the limit is {limit}",
                id=record.id,
                count=count,
                limit=MAX_KEYPHRASES,
            )
        )
    length = len("".join(chain(record.metadata, *record.metadata.values())))
    if length > MAX_METADATA_LENGTH:
        raise KeycoError(
            Message(
                "record {id} has {length:,} characters of metadata; the limit is {limit:,}",
                id=record.id,
                length=length,
                limit=MAX_METADATA_LENGTH,
            )
        )
