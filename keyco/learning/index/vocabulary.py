"""A domain's keyphrases, numbered, with the indexes that find their labels in a text."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from keyco.arrays import Entries, Flags, Floats, Ints, expand_ranges, offsets, sums
from keyco.codings import CODING_FIELDS, coding_of, with_coding
from keyco.keyphrases import Keyphrase, label_key
from keyco.learning.index.idf import IdfTable, stem_keys
from keyco.learning.index.variants import variants_of
from keyco.matching import LabelMatch
from keyco.plain import plain
from keyco.succession import last_successors
from keyco.tables import ArrayState, Column, Postings, Rows, Strings
from keyco.text.terms import (
    MAX_ACRONYM_LETTERS,
    TERM,
    LetterCase,
    checksums,
    lexicon,
    phrase_hashes,
    without_stop_words,
)
from keyco.text.tokens import BREAK, tokenize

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
        ("form", "<u8"),
        ("keyphrase", "<i4"),
        ("stop_words", "<i2"),
        ("shortened", "?"),
        ("synonym", "?"),
        ("has_acronym", "?"),
        ("capitals", "i1"),  # 1 if a word too long for an acronym is in capitals, -1 if none is
        ("numeral", "<u4"),  # the stem of its last numeral, if it has one
        ("current", "?"),
    ]
)
_SHARE = np.dtype([("label", "<i4"), ("share", "<f4")])
_PREFIX_SHARE = 0.4
_PLAIN_FIELDS = [name for name in Keyphrase.__slots__ if name not in CODING_FIELDS]


class LabelForms(NamedTuple):
    """How some labels are written. The first two are hashes, as `phrase_hashes` makes them."""

    stems: Ints
    form: Ints
    stop_words: Ints
    shortened: Flags
    """Whether a qualifier was left off."""
    synonym: Flags
    has_acronym: Flags
    numeral: Ints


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
        self._in_capitals: bool | None = None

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
            *(rows[name] for name in ("phrase", "form", "stop_words", "shortened", "synonym")),
            has_acronym=rows["has_acronym"] & (not self._is_in_capitals()),
            numeral=rows["numeral"],
        )

    def terms_of(self, labels: Ints) -> tuple[Ints, Entries]:
        """Return their content words, each with its label's position in `labels`."""
        return self._words.gather(labels)

    def stems_of(self, label: int) -> Ints:
        return self._words[label]["stem"]

    def _is_in_capitals(self) -> bool:
        """Whether most labels are written in capitals, which then mark no acronym."""
        if self._in_capitals is None:
            labels = self._labels.values
            self._in_capitals = bool(labels["capitals"][labels["current"]].sum() > 0)
        return self._in_capitals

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
            (at, name)
            for at, each in enumerate(keyphrases)
            for name in variants_of(each, self._language)
        ]
        words, lengths, stop_words = label_terms([name.text for _, name in named], self._language)
        kept = lengths > 0
        segments = np.array([at for at, _ in named], np.intp)[kept]
        lengths, first = lengths[kept], len(self._labels)
        counts = np.bincount(segments, minlength=len(numbers))
        self._keyphrases.values["labels"][numbers] = counts
        self._keyphrases.values["first_label"][numbers] = first + offsets(counts)
        labels = np.zeros(len(segments), _LABEL)
        labels["keyphrase"], labels["current"] = numbers[segments], True
        labels["shortened"] = np.array([name.shortened for _, name in named], bool)[kept]
        labels["synonym"] = np.array([name.synonym for _, name in named], bool)[kept]
        labels["stop_words"] = stop_words[kept]
        for field, column in ("phrase", "stem"), ("form", "form"):
            labels[field] = phrase_hashes(words[column], offsets(lengths), lengths)
        _note_capitals_and_numerals(labels, words, lengths)
        self._labels.extend(labels)
        self._in_capitals = None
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
    tokens = [[*tokenize(plain(label), language), BREAK] for label in labels]
    terms = lexicon(language).terms(chain.from_iterable(tokens))
    of_token = np.arange(len(labels)).repeat(np.array([len(each) for each in tokens], np.intp))
    segments = of_token[terms["opens"].cumsum(dtype=np.intp) - 1]
    terms, kept = without_stop_words(terms)
    content = terms["stem"] > 0
    lengths = np.bincount(segments[kept][content], minlength=len(labels))
    return terms[content], lengths, np.bincount(segments[~kept], minlength=len(labels))


def _note_capitals_and_numerals(labels: Entries, words: Entries, lengths: Ints) -> None:
    """In a label of several words that are all in capitals, none is taken for an acronym."""
    segments, count = np.arange(len(labels)).repeat(lengths), len(labels)
    upper, long = words["case"] == LetterCase.UPPER, words["letters"] > MAX_ACRONYM_LETTERS
    has_small_letters = sums(segments, ~upper & ~words["numeral"], count) > 0
    words["acronym"] &= (has_small_letters | (lengths == 1)).take(segments)
    labels["has_acronym"] = sums(segments, words["acronym"], count) > 0
    labels["capitals"] = (sums(segments, long, count) > 0) * np.where(has_small_letters, -1, 1)
    labels["numeral"][segments[words["numeral"]]] = words["stem"][words["numeral"]]


def _is_usable(keyphrase: Keyphrase) -> bool:
    return bool(keyphrase.label) and not (keyphrase.excluded or keyphrase.deprecated)


def _read(description: str) -> Keyphrase:
    coding, *plain = json.loads(description)
    fields: list[Any] = [tuple(each) if isinstance(each, list) else each for each in plain]
    keyphrase = Keyphrase(**dict(zip(_PLAIN_FIELDS, fields, strict=True)))
    return with_coding(keyphrase, coding) if coding else keyphrase


def _describe(keyphrase: Keyphrase) -> str:
    return json.dumps([coding_of(keyphrase), *(getattr(keyphrase, name) for name in _PLAIN_FIELDS)])
