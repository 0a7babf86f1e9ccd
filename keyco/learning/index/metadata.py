"""Metadata as counts: how many records have a value, and how many of those carry a keyphrase."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyco.arrays import Ints, join, segment_ids
from keyco.keyphrases import fold
from keyco.records import Metadata, Record
from keyco.sorted_tables import CountTable
from keyco.text.terms import Memo, checksum

MAX_VALUES = 30
"""Of one name. A paper may have thousands of authors."""
MAX_VALUE_LENGTH = 300


class Field(IntEnum):
    """The kinds of value that are weighed apart."""

    AUTHOR = 0
    SOURCE = 1
    PUBLISHER = 2
    YEAR = 3
    TYPE = 4
    CLASS = 5
    """A class code or a keyword: what somebody else says that the record is about."""
    BROADER_CLASS = 6
    LANGUAGE = 7


FIELDS = {
    "authors": Field.AUTHOR,
    "source": Field.SOURCE,
    "publisher": Field.PUBLISHER,
    "year": Field.YEAR,
    "type": Field.TYPE,
    "classes": Field.CLASS,
    "keywords": Field.CLASS,
}
"""The names of the metadata that counts."""

# A key has 3 bits for the field, 37 for the value's hash, and 24 for a keyphrase's number.
_FIELD_SHIFT, _VALUE_SHIFT = 61, 24
_ANY_KEYPHRASE = np.uint64((1 << _VALUE_SHIFT) - 1)
_WORD = re.compile(r"\w+")
_BROADER = re.compile(r"(?:[^:]*:)?\W*\w+")


class Value(NamedTuple):
    key: int
    name: str
    text: str


def values_of(metadata: Metadata, language: str) -> Iterator[Value]:
    """Yield the language, each value that counts, and the broader class of each class code."""
    yield Value(_KEYS[Field.LANGUAGE][language], "language", language)
    for name, field in FIELDS.items():
        for text in metadata.get(name, ())[:MAX_VALUES]:
            if key := _KEYS[field][text[:MAX_VALUE_LENGTH]]:
                yield Value(key, name, text)
                if name == "classes" and (broader := _BROADER.match(text, 0, MAX_VALUE_LENGTH)):
                    yield Value(_KEYS[Field.BROADER_CLASS][broader[0]], name, broader[0])


class RecordValues(NamedTuple):
    """The distinct values of some records: record by record, and then field by field."""

    records: Ints
    keys: Ints


def record_values(records: Sequence[Record], language: str) -> RecordValues:
    keys = [sorted({each.key for each in values_of(r.metadata, language)}) for r in records]
    lengths = np.array([len(each) for each in keys])
    return RecordValues(segment_ids(lengths), np.fromiter(chain(*keys), np.uint64))


def metadata_keys(values: RecordValues, use_records: Ints, keyphrases: Ints) -> Ints:
    """Return the keys that records count for, given each of their uses' record and keyphrase."""
    value, use = join(use_records, values.records)
    pairs = values.keys.take(value) | keyphrases.astype(np.uint64).take(use)
    return np.append(values.keys | _ANY_KEYPHRASE, pairs)


def fields_of(keys: Ints) -> Ints:
    return (keys >> _FIELD_SHIFT).astype(np.intp)


def _key(field: Field, text: str) -> int:
    """Return 0 for a value without a word. Case, accents and punctuation make no difference.

    Nor does the order of an author's names, or a caption after a class code.
    """
    words = _WORD.findall(fold(text.partition(" - ")[0] if field == Field.CLASS else text))
    hashed = checksum(" ".join(sorted(words) if field == Field.AUTHOR else words))
    return field << _FIELD_SHIFT | hashed % (1 << 37) << _VALUE_SHIFT if words else 0


_KEYS = [Memo(partial(_key, field)) for field in Field]


class MetadataCounts(CountTable):
    """A count for each value, and for each value and keyphrase."""

    def __init__(self) -> None:
        super().__init__(np.uint64)

    def records_with(self, values: Ints) -> Ints:
        return self.counts_of(values | _ANY_KEYPHRASE)

    def records_with_both(self, values: Ints, keyphrases: Ints) -> Ints:
        """Return how many have each value and the keyphrase beside it."""
        return self.counts_of(values | keyphrases.astype(np.uint64))

    def keyphrases_with(self, values: Ints) -> tuple[Ints, Ints, Ints]:
        """Return positions in `values`, keyphrases, and counts. One count may come in two parts."""
        positions, keys, counts = self.between(values, values | _ANY_KEYPHRASE - np.uint64(1))
        return positions, (keys & _ANY_KEYPHRASE).astype(np.intp), counts
