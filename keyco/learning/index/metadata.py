"""Metadata as counts: how many records have a value, and how many of those carry a keyphrase."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from keyco.arrays import Ints, expand_ranges, offsets
from keyco.keyphrases import fold
from keyco.records import Metadata
from keyco.tables import CountTable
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


def value_keys(values: Iterable[Value]) -> Ints:
    """Return the distinct keys of a record's values, in order, which is field by field."""
    return np.array(sorted({value.key for value in values}), np.uint64)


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

    def count_records(self, values: Sequence[Ints], indexings: Sequence[Ints], step: int) -> None:
        """Add (`step` 1) or remove (-1) records, given as their values and their keyphrases."""
        keys, keyphrases = np.concatenate(values), np.concatenate(indexings).astype(np.uint64)
        widths = np.array([len(each) for each in values])
        lengths = np.array([len(each) for each in indexings])
        value, keyphrase = expand_ranges(offsets(lengths).repeat(widths), lengths.repeat(widths))
        pairs = keys.take(value) | keyphrases.take(keyphrase)
        self.count(np.concatenate([keys | _ANY_KEYPHRASE, pairs]), step)

    def records_with(self, values: Ints) -> Ints:
        return self.counts_of(values | _ANY_KEYPHRASE)

    def records_with_both(self, values: Ints, keyphrases: Ints) -> Ints:
        """Return a count of shape (values, keyphrases)."""
        keys = values[:, None] | keyphrases.astype(np.uint64)
        return self.counts_of(keys.ravel()).reshape(keys.shape)

    def keyphrases_with(self, values: Ints) -> tuple[Ints, Ints, Ints]:
        """Return positions in `values`, keyphrases, and counts. One count may come in two parts."""
        positions, keys, counts = self.between(values, values | _ANY_KEYPHRASE - np.uint64(1))
        return positions, (keys & _ANY_KEYPHRASE).astype(np.intp), counts
