"""A domain's keyphrases, numbered, and their labels in each language that is needed."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from keyco.arrays import Entries, Flags, Ints
from keyco.codings import CODING_FIELDS, coding_of, with_coding
from keyco.keyphrases import Keyphrase, Translation, label_key
from keyco.learning.index.idf import IdfTable
from keyco.learning.index.labels import LabelIndex
from keyco.matching import LabelMatch
from keyco.sorted_tables import Postings
from keyco.succession import last_successors
from keyco.tables import ArrayState, Column, Strings
from keyco.text.terms import checksums

_KEYPHRASE = np.dtype(
    [
        ("identity", "<u8"),  # of its key: breaks ties the same way in every process
        ("handle", "<u8"),
        ("preferred", "<u8"),  # of its preferred label, however it is spelled
        ("row", "<i4"),  # in `_descriptions`
        ("successor", "<i4"),  # itself, unless it is deprecated in favour of another
        ("last_successor", "<i4"),
        ("listed", "?"),
        ("usable", "?"),
        ("proposed", "?"),
        ("in_thesaurus", "?"),
    ],
    align=True,
)
_PLAIN_FIELDS = [name for name in Keyphrase.__slots__ if name not in CODING_FIELDS]


class VocabularyIndex(ArrayState):
    """A keyphrase has one number, whatever the language of a record or a label."""

    STATE = ("_keyphrases", "_descriptions", "_by_handle")

    def __init__(self, language: str, idf_table: IdfTable) -> None:
        self._language, self._idf_table = language, idf_table
        self._keyphrases = Column(_KEYPHRASE)
        self._descriptions = Strings()
        self._by_handle = Postings(np.uint64, np.int32)
        self._labels = {language: self._new_labels(language)}
        self._decoded: dict[int, Keyphrase] = {}

    def __len__(self) -> int:
        return len(self._keyphrases)

    def __getitem__(self, number: int) -> Keyphrase:
        row = int(self._keyphrases.values["row"][number])
        if row not in self._decoded:
            self._decoded[row] = _read(self._descriptions.text(row)) if row >= 0 else Keyphrase()
        return self._decoded[row]

    def find(self, handles: Sequence[str]) -> Ints:
        """Return their numbers, and -1 for one that has none."""
        numbers = np.full(len(handles), -1)
        found, values = self.find_checksums(checksums(handles))
        numbers[found] = values
        return numbers

    def find_checksums(self, handles: Ints) -> tuple[Ints, Ints]:
        """Return the positions of the handles' checksums that have a number, and those numbers."""
        return self._by_handle.find(handles)

    def handle_checksums(self) -> Ints:
        handles: Ints = self._keyphrases.values["handle"]
        return handles

    def label_checksums(self) -> Ints:
        """Return the checksum of each keyphrase's preferred label, however that is spelled."""
        checksums: Ints = self._keyphrases.values["preferred"]
        return checksums

    def number(self, handles: Sequence[str]) -> Ints:
        """Return their numbers, giving a blank keyphrase to one that has none."""
        numbers = self.find(handles)
        new = list(dict.fromkeys(compress(handles, numbers < 0)))
        if not new:
            return numbers
        blanks = np.zeros(len(new), _KEYPHRASE)
        blanks["row"], blanks["successor"] = -1, np.arange(len(self), len(self) + len(new))
        blanks["last_successor"] = blanks["successor"]
        blanks["handle"] = checksums(new)
        self._by_handle.add(blanks["handle"], blanks["successor"])
        self._keyphrases.extend(blanks)
        for labels in self._labels.values():
            labels.grow(len(self))
        return self.find(handles)

    def relabelled(self, keyphrases: Sequence[Keyphrase]) -> Ints:
        """Return the numbers of those that are known, and would get other labels or another key."""
        numbers = self.find([each.handle for each in keyphrases]).tolist()
        known = (pair for pair in zip(numbers, keyphrases, strict=True) if pair[0] >= 0)
        return np.array([at for at, each in known if _names(self[at]) != _names(each)], np.intp)

    def put(self, keyphrases: Sequence[Keyphrase]) -> None:
        """Add them, or replace those with the same handles."""
        numbers = self.number([each.handle for each in keyphrases])
        successors = self.number([(k.deprecated and k.successor) or k.handle for k in keyphrases])
        table = self._keyphrases.values
        table["identity"][numbers] = checksums([each.key for each in keyphrases])
        table["row"][numbers] = len(self._descriptions) + np.arange(len(numbers))
        self._put_successors(numbers, successors)
        table["listed"][numbers] = [each.listed for each in keyphrases]
        table["preferred"][numbers] = checksums(label_key(each.label) for each in keyphrases)
        table["usable"][numbers] = [_is_usable(each) for each in keyphrases]
        table["proposed"][numbers] = [each.proposed for each in keyphrases]
        table["in_thesaurus"][numbers] = [each.in_thesaurus for each in keyphrases]
        self._descriptions.add([_describe(each) for each in keyphrases])
        for labels in self._labels.values():
            labels.put(keyphrases, numbers)

    def label_matches(self, label_keys: Sequence[str]) -> list[list[LabelMatch]]:
        """Return the listed keyphrases that prefer each label, by their handles."""
        if not label_keys:
            return []
        table, wanted = self._keyphrases.values, checksums(label_keys)
        found = defaultdict(list)
        for number in (table["listed"] & np.isin(table["preferred"], wanted)).nonzero()[0]:
            each = self[number]
            match = LabelMatch(each.handle, each.label, deprecated=each.deprecated)
            found[label_key(each.label)].append(match)
        return [found[key] for key in label_keys]

    def identities(self, numbers: Ints) -> Ints:
        """Return the checksums of their keys, which break ties the same way in every process."""
        identities: Ints = self._keyphrases.values["identity"][numbers]
        return identities

    def is_listed(self, numbers: Ints | int) -> Flags:
        listed: Flags = self._keyphrases.values["listed"][numbers]
        return listed

    def in_thesaurus(self, numbers: Ints | int) -> Flags:
        in_thesaurus: Flags = self._keyphrases.values["in_thesaurus"][numbers]
        return in_thesaurus

    def is_allowed(self, numbers: Ints | int, *, closed: bool) -> Flags:
        """Mark those with a label that are not excluded, deprecated or, if closed, proposed."""
        table = self._keyphrases.values
        usable: Flags = table["usable"][numbers]
        return usable & ~table["proposed"][numbers] if closed else usable

    def follow_successors(self, numbers: Ints) -> Ints:
        """Return the keyphrases themselves, or the successors of deprecated ones."""
        last: Ints = self._keyphrases.values["last_successor"][numbers]
        return last

    @property
    def languages(self) -> frozenset[str]:
        """Those that the labels are indexed for already."""
        return frozenset(self._labels)

    def labels(self, language: str) -> LabelIndex:
        """Return the labels for texts in this language. They are indexed when first asked for."""
        if language not in self._labels:
            index = self._new_labels(language)
            index.grow(len(self))
            rows = self._keyphrases.values["row"]
            numbers = (rows >= 0).nonzero()[0]
            index.put([_read(self._descriptions.text(row)) for row in rows[numbers]], numbers)
            self._labels[language] = index
        return self._labels[language]

    def parts(self) -> Iterator[tuple[str, "ArrayState | Entries"]]:
        yield from super().parts()
        yield "_languages", np.array(list(self._labels))
        yield from ((f"_labels.{language}", index) for language, index in self._labels.items())

    def restore(self, arrays: Mapping[str, Entries], prefix: str = "") -> None:
        super().restore(arrays, prefix)
        for language in arrays[f"{prefix}_languages"].tolist():
            self._labels[language] = self._new_labels(language)
            self._labels[language].restore(arrays, f"{prefix}_labels.{language}.")

    def _new_labels(self, language: str) -> LabelIndex:
        return LabelIndex(language, self._language, self._idf_table, self.follow_successors)

    def _put_successors(self, numbers: Ints, successors: Ints) -> None:
        table = self._keyphrases.values
        if (table["successor"][numbers] != successors).any():
            table["successor"][numbers] = successors
            table["last_successor"] = every = np.arange(len(self))
            deprecated = (table["successor"] != every).nonzero()[0].tolist()
            last = last_successors({each: int(table["successor"][each]) for each in deprecated})
            table["last_successor"][list(last)] = list(last.values())


def _names(keyphrase: Keyphrase) -> tuple[object, ...]:
    return keyphrase.key, keyphrase.label, keyphrase.synonyms, keyphrase.translations


def _is_usable(keyphrase: Keyphrase) -> bool:
    return bool(keyphrase.label) and not (keyphrase.excluded or keyphrase.deprecated)


def _read(description: str) -> Keyphrase:
    coding, *stored = json.loads(description)
    values = (tuple(each) if isinstance(each, list) else each for each in stored)
    fields: dict[str, Any] = dict(zip(_PLAIN_FIELDS, values, strict=True))
    fields["translations"] = tuple(Translation(*each) for each in fields["translations"])
    keyphrase = Keyphrase(**fields)
    return with_coding(keyphrase, coding) if coding else keyphrase


def _describe(keyphrase: Keyphrase) -> str:
    return json.dumps([coding_of(keyphrase), *(getattr(keyphrase, name) for name in _PLAIN_FIELDS)])
