"""A domain's keyphrases, numbered, with the indexes that find their labels in a text."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from keyco.arrays import Entries, Flags, Floats, Ints, expand_ranges, offsets, sums
from keyco.codings import CODING_FIELDS, coding_of, with_coding
from keyco.keyphrases import Keyphrase, fold, label_key
from keyco.learning.index.idf import IdfTable, stem_keys
from keyco.matching import LabelMatch
from keyco.plain import plain
from keyco.succession import last_successors
from keyco.tables import ArrayState, Column, Postings, Rows, Strings
from keyco.text.terms import TERM, checksums, lexicon, phrase_hashes
from keyco.text.tokens import tokenize

_KEYPHRASE = np.dtype(
    [
        ("identity", "<u8"),  # of its key: breaks ties the same way in every process
        ("preferred", "<u8"),  # of its preferred label, however it is spelled
        ("row", "<i4"),  # in `_descriptions`
        ("first_label", "<i4"),
        ("labels", "<i4"),
        ("successor", "<i4"),  # itself, unless it is deprecated in favour of another
        ("last_successor", "<i4"),
        ("listed", "?"),
        ("usable", "?"),
        ("proposed", "?"),
    ],
    align=True,
)
_LABEL = np.dtype(
    [
        ("phrase", "<u8"),
        ("singular", "<u8"),
        ("form", "<u8"),
        ("keyphrase", "<i4"),
        ("stop_words", "<i2"),
        ("shortened", "?"),
        ("current", "?"),
    ]
)
_SHARE = np.dtype([("label", "<i4"), ("share", "<f4")])
_QUALIFIER = re.compile(r"\s*[(\[<].*")
_PREFIX_SHARE = 0.4
_PLAIN_FIELDS = [name for name in Keyphrase.__slots__ if name not in CODING_FIELDS]


class LabelForms(NamedTuple):
    """How some labels are written. The first three are hashes, as `phrase_hashes` makes them."""

    stems: Ints
    singular: Ints
    form: Ints
    stop_words: Ints
    shortened: Flags
    """Whether a qualifier was left off."""


class VocabularyIndex(ArrayState):
    """Keyphrases and their labels are each known by a number."""

    STATE = (
        *("_keyphrases", "_descriptions", "_labels", "_words"),
        *("_by_handle", "_by_phrase", "_by_word"),
    )

    def __init__(self, language: str, idf_table: IdfTable) -> None:
        self._language, self._idf_table = language, idf_table
        self._keyphrases = Column(_KEYPHRASE)
        self._descriptions = Strings()
        self._labels = Column(_LABEL)
        self._words = Rows(TERM)
        self._by_handle = Postings(np.uint64, np.int32)
        self._by_phrase = Postings(np.uint64, np.int32)
        self._by_word = Postings(np.uint32, _SHARE)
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
        found, values = self._by_handle.find(checksums(handles))
        numbers[found] = values
        return numbers

    def number(self, handles: Sequence[str]) -> Ints:
        """Return their numbers, giving a blank keyphrase to one that has none."""
        numbers = self.find(handles)
        new = list(dict.fromkeys(compress(handles, numbers < 0)))
        if not new:
            return numbers
        blanks = np.zeros(len(new), _KEYPHRASE)
        blanks["row"], blanks["successor"] = -1, np.arange(len(self), len(self) + len(new))
        blanks["last_successor"] = blanks["successor"]
        self._by_handle.add(checksums(new), blanks["successor"])
        self._keyphrases.extend(blanks)
        return self.find(handles)

    def put(self, keyphrases: Sequence[Keyphrase]) -> None:
        """Add them, or replace those with the same handles."""
        numbers = self.number([each.handle for each in keyphrases])
        successors = self.number([(k.deprecated and k.successor) or k.handle for k in keyphrases])
        self._labels.values["current"][self.labels_of(numbers)[1]] = False
        table = self._keyphrases.values
        table["identity"][numbers] = checksums([each.key for each in keyphrases])
        table["row"][numbers] = len(self._descriptions) + np.arange(len(numbers))
        self._put_successors(numbers, successors)
        table["listed"][numbers] = [each.listed for each in keyphrases]
        table["preferred"][numbers] = checksums(label_key(each.label) for each in keyphrases)
        table["usable"][numbers] = [_is_usable(each) for each in keyphrases]
        table["proposed"][numbers] = [each.proposed for each in keyphrases]
        self._descriptions.add([_describe(each) for each in keyphrases])
        self._put_labels(keyphrases, numbers)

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

    def is_allowed(self, numbers: Ints | int, *, closed: bool) -> Flags:
        """Mark those with a label that are not excluded, deprecated or, if closed, proposed."""
        table = self._keyphrases.values
        usable: Flags = table["usable"][numbers]
        return usable & ~table["proposed"][numbers] if closed else usable

    def preferred_labels(self, numbers: Ints) -> Ints:
        """Return each one's first label, and -1 for one that has none."""
        rows = self._keyphrases.values.take(numbers)
        return np.where(rows["labels"] > 0, rows["first_label"], -1)

    def labels_of(self, numbers: Ints) -> tuple[Ints, Ints]:
        """Return their labels, preferred first, each with its keyphrase's position in `numbers`."""
        rows = self._keyphrases.values.take(numbers)
        return expand_ranges(rows["first_label"], rows["labels"])

    def follow_successors(self, numbers: Ints) -> Ints:
        """Return the keyphrases themselves, or the successors of deprecated ones."""
        last: Ints = self._keyphrases.values["last_successor"][numbers]
        return last

    def all_labels(self) -> tuple[Ints, Ints]:
        """Return every label, and the keyphrase that a text with that label holds."""
        return self._current(np.arange(len(self._labels)))

    def find_labels(self, hashes: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the labels with these hashes of stems: the hash's position, label and keyphrase.

        They are in the order of `hashes`, and a whole label comes before a shortened one.
        """
        positions, labels = self._by_phrase.find(hashes)
        rows = self._labels.values.take(labels)
        order = np.lexsort((rows["form"], rows["shortened"], positions))
        order = order[rows["current"][order]]
        return positions[order], labels[order], self.follow_successors(rows["keyphrase"][order])

    def covered_labels(
        self, keys: Ints, strengths: Floats, least: float
    ) -> tuple[Ints, Ints, Floats]:
        """Return the labels with a coverage above `least`, their keyphrases, and that coverage.

        `keys` are stems and prefixes. Each adds its strength times its share of the label's idf.
        """
        segments, entries = self._by_word.find(keys)
        coverage = sums(entries["label"], entries["share"] * strengths.take(segments), 0)
        labels, keyphrases = self._current((coverage > least).nonzero()[0])
        return labels, keyphrases, coverage.take(labels)

    def label_forms(self, labels: Ints) -> LabelForms:
        rows = self._labels.values.take(labels)
        return LabelForms(
            rows["phrase"], rows["singular"], rows["form"], rows["stop_words"], rows["shortened"]
        )

    def terms_of(self, labels: Ints) -> tuple[Ints, Entries]:
        """Return their content words, each with its label's position in `labels`."""
        return self._words.gather(labels)

    def stems_of(self, label: int) -> Ints:
        return self._words[label]["stem"]

    def _current(self, labels: Ints) -> tuple[Ints, Ints]:
        """Drop the labels that `put` has replaced. Return the others, and their keyphrases."""
        rows = self._labels.values.take(labels)
        return labels[rows["current"]], self.follow_successors(rows["keyphrase"][rows["current"]])

    def _put_successors(self, numbers: Ints, successors: Ints) -> None:
        table = self._keyphrases.values
        if (table["successor"][numbers] != successors).any():
            table["successor"][numbers] = successors
            table["last_successor"] = every = np.arange(len(self))
            deprecated = (table["successor"] != every).nonzero()[0].tolist()
            last = last_successors({each: int(table["successor"][each]) for each in deprecated})
            table["last_successor"][list(last)] = list(last.values())

    def _put_labels(self, keyphrases: Sequence[Keyphrase], numbers: Ints) -> None:
        named = [
            (at, *name)
            for at, each in enumerate(keyphrases)
            for name in _names(each, self._language)
        ]
        words, lengths, stop_words = label_terms([name for _, name, _ in named], self._language)
        kept = lengths > 0
        segments = np.array([at for at, _, _ in named], np.intp)[kept]
        lengths, first = lengths[kept], len(self._labels)
        counts = np.bincount(segments, minlength=len(numbers))
        self._keyphrases.values["labels"][numbers] = counts
        self._keyphrases.values["first_label"][numbers] = first + offsets(counts)
        labels = np.zeros(len(segments), _LABEL)
        labels["keyphrase"], labels["current"] = numbers[segments], True
        labels["shortened"] = np.array([shortened for _, _, shortened in named], bool)[kept]
        labels["stop_words"] = stop_words[kept]
        for field, column in ("phrase", "stem"), ("singular", "singular"), ("form", "form"):
            labels[field] = phrase_hashes(words[column], offsets(lengths), lengths)
        self._labels.extend(labels)
        words["df"] = self._idf_table.document_frequencies(stem_keys(words["stem"]))
        self._words.extend(words, lengths)
        self._by_phrase.add(labels["phrase"], first + np.arange(len(labels)))
        self._index_words(words, lengths, first)

    def _index_words(self, words: Entries, lengths: Ints, first_label: int) -> None:
        """Let each word's stem and prefix find its label, with their share of the label's idf."""
        segments = np.arange(len(lengths)).repeat(lengths)
        idf = self._idf_table.idf(words["df"])
        shares = idf / sums(segments, idf, len(lengths))[segments]
        entries = np.empty(2 * len(words), _SHARE)
        entries["label"] = np.tile(first_label + segments, 2)
        entries["share"] = np.concatenate([shares * (1 - _PREFIX_SHARE), shares * _PREFIX_SHARE])
        keys = np.concatenate([words["stem"].astype(np.uint32), words["prefix"]])
        self._by_word.add(keys, entries)


def label_terms(labels: Sequence[str], language: str) -> tuple[Entries, Ints, Ints]:
    """Return all the labels' content words, how many each label has, and its stop words."""
    tokens = [tokenize(plain(label), language) for label in labels]
    terms = lexicon(language).terms(chain.from_iterable(tokens))
    of_token = np.arange(len(labels)).repeat(np.array([len(each) for each in tokens], np.intp))
    segments = of_token[terms["opens"].cumsum(dtype=np.intp) - 1]
    stop = terms["stop"] > 0
    content = ~stop & (terms["stem"] > 0)
    lengths = np.bincount(segments[content], minlength=len(labels))
    return terms[content], lengths, np.bincount(segments[stop], minlength=len(labels))


def _names(keyphrase: Keyphrase, language: str) -> Iterator[tuple[str, bool]]:
    """Yield the ways that a text may write it, and whether a qualifier was left off.

    A text has `Fer`, not `Fer (métal)`; and a title in capitals has `ANTIQUITE`, whose stem is
    not that of `Antiquité`.
    """
    labels = list(dict.fromkeys([keyphrase.label, *sorted(keyphrase.synonyms, key=label_key)]))
    names = [(label, False) for label in labels]
    names += [(short, True) for full in labels if (short := _QUALIFIER.sub("", full)) != full]
    yield from names
    for name, shortened in names:
        if not name.isascii() and _stems(name, language) != _stems(fold(name), language):
            yield fold(name), shortened


def _stems(label: str, language: str) -> bytes:
    return lexicon(language).terms(tokenize(plain(label), language))["stem"].tobytes()


def _is_usable(keyphrase: Keyphrase) -> bool:
    return bool(keyphrase.label) and not (keyphrase.excluded or keyphrase.deprecated)


def _read(description: str) -> Keyphrase:
    coding, *plain = json.loads(description)
    fields: list[Any] = [tuple(each) if isinstance(each, list) else each for each in plain]
    keyphrase = Keyphrase(**dict(zip(_PLAIN_FIELDS, fields, strict=True)))
    return with_coding(keyphrase, coding) if coding else keyphrase


def _describe(keyphrase: Keyphrase) -> str:
    return json.dumps([coding_of(keyphrase), *(getattr(keyphrase, name) for name in _PLAIN_FIELDS)])
