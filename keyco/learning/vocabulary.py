"""A domain's keyphrases, numbered, with the indexes that find their labels in a text."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np

from keyco.arrays import Entries, Ints, look_up, offsets, spread, sums
from keyco.keyphrases import Keyphrase, fold, label_key
from keyco.learning.weights import Weights, stem_keys
from keyco.tables import Column, Postings, Rows, Stored, Strings
from keyco.text.terms import TERM, checksums, lexicon, phrase_hashes
from keyco.text.tokens import tokenize

_KEYPHRASE = np.dtype(
    [
        ("identity", "<u8"),  # of its key: breaks ties the same way in every process
        ("preferred", "<u8"),  # of its preferred label, however it is spelled
        ("row", "<i4"),  # in `descriptions`
        ("first_label", "<i4"),
        ("labels", "<i4"),
        ("successor", "<i4"),  # itself, unless it is deprecated in favour of another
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


class Vocabulary(Stored):
    STATE = ("keyphrases", "descriptions", "labels", "words", "by_handle", "by_phrase", "by_word")

    def __init__(self, language: str, weights: Weights) -> None:
        self._language, self._weights = language, weights
        self.keyphrases = Column(_KEYPHRASE)
        self.descriptions = Strings()
        self.labels = Column(_LABEL)
        self.words = Rows(TERM)
        self.by_handle = Postings(np.uint64, np.int32)
        self.by_phrase = Postings(np.uint64, np.int32)
        self.by_word = Postings(np.uint32, _SHARE)
        self._decoded: dict[int, Keyphrase] = {}

    def __len__(self) -> int:
        return len(self.keyphrases)

    def __getitem__(self, number: int) -> Keyphrase:
        row = int(self.keyphrases.values["row"][number])
        if row not in self._decoded:
            self._decoded[row] = _read(self.descriptions.text(row)) if row >= 0 else Keyphrase()
        return self._decoded[row]

    def find(self, handles: Sequence[str]) -> Ints:
        """Return their numbers, and -1 for one that has none."""
        numbers = np.full(len(handles), -1)
        found, values = self.by_handle.find(checksums(handles))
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
        self.by_handle.add(checksums(new), blanks["successor"])
        self.keyphrases.extend(blanks)
        return self.find(handles)

    def put(self, keyphrases: Sequence[Keyphrase]) -> None:
        """Add them, or replace those with the same handles."""
        numbers = self.number([each.handle for each in keyphrases])
        successors = self.number([(k.deprecated and k.successor) or k.handle for k in keyphrases])
        self.labels.values["current"][self.labels_of(numbers)[1]] = False
        table = self.keyphrases.values
        table["identity"][numbers] = checksums([each.key for each in keyphrases])
        table["row"][numbers] = len(self.descriptions) + np.arange(len(numbers))
        table["successor"][numbers] = successors
        table["listed"][numbers] = [each.listed for each in keyphrases]
        table["preferred"][numbers] = checksums(label_key(each.label) for each in keyphrases)
        table["usable"][numbers] = [_is_usable(each) for each in keyphrases]
        table["proposed"][numbers] = [each.proposed for each in keyphrases]
        self.descriptions.add([_describe(each) for each in keyphrases])
        self._put_labels(keyphrases, numbers)

    def only_listed_as(self, label_keys: Sequence[str]) -> list[str]:
        """Return the handle of the one listed keyphrase that prefers each label, else nothing."""
        if not label_keys:
            return []
        listed = self.keyphrases.values["listed"].nonzero()[0]
        preferred = self.keyphrases.values["preferred"][listed]
        labels, first, counts = np.unique(preferred, return_index=True, return_counts=True)
        numbers = look_up(labels, (listed[first] + 1) * (counts == 1), checksums(label_keys)) - 1
        return [self[number].handle if number >= 0 else "" for number in numbers]

    def labels_of(self, numbers: Ints) -> tuple[Ints, Ints]:
        """Return their labels, preferred first, each with its keyphrase's position in `numbers`."""
        rows = self.keyphrases.values.take(numbers)
        return spread(rows["first_label"], rows["labels"])

    def standing_for(self, numbers: Ints) -> Ints:
        """Return the keyphrases themselves, or the successors of deprecated ones."""
        successors = self.keyphrases.values["successor"]
        for _ in range(20):
            following = successors[numbers]
            if (following == numbers).all():
                break
            numbers = following
        return numbers

    def _put_labels(self, keyphrases: Sequence[Keyphrase], numbers: Ints) -> None:
        named = [
            (at, *name)
            for at, each in enumerate(keyphrases)
            for name in _names(each, self._language)
        ]
        words, lengths, stop_words = label_terms([name for _, name, _ in named], self._language)
        kept = lengths > 0
        owners = np.array([at for at, _, _ in named], np.intp)[kept]
        lengths, first = lengths[kept], len(self.labels)
        counts = np.bincount(owners, minlength=len(numbers))
        self.keyphrases.values["labels"][numbers] = counts
        self.keyphrases.values["first_label"][numbers] = first + offsets(counts)
        labels = np.zeros(len(owners), _LABEL)
        labels["keyphrase"], labels["current"] = numbers[owners], True
        labels["shortened"] = np.array([shortened for _, _, shortened in named], bool)[kept]
        labels["stop_words"] = stop_words[kept]
        for field, column in ("phrase", "stem"), ("singular", "singular"), ("form", "form"):
            labels[field] = phrase_hashes(words[column], offsets(lengths), lengths)
        self.labels.extend(labels)
        words["holders"] = self._weights.holders_of(stem_keys(words["stem"]))
        self.words.extend(words, lengths)
        self.by_phrase.add(labels["phrase"], first + np.arange(len(labels)))
        self._index_words(words, lengths, first)

    def _index_words(self, words: Entries, lengths: Ints, first_label: int) -> None:
        """Let each word's stem and prefix find its label, with their share of the label's idf."""
        owners = np.arange(len(lengths)).repeat(lengths)
        idf = self._weights.idf(words["holders"])
        shares = idf / sums(owners, idf, len(lengths))[owners]
        entries = np.empty(2 * len(words), _SHARE)
        entries["label"] = np.tile(first_label + owners, 2)
        entries["share"] = np.concatenate([shares * (1 - _PREFIX_SHARE), shares * _PREFIX_SHARE])
        keys = np.concatenate([words["stem"].astype(np.uint32), words["prefix"]])
        self.by_word.add(keys, entries)


def label_terms(labels: Sequence[str], language: str) -> tuple[Entries, Ints, Ints]:
    """Return all the labels' content words, how many each label has, and its stop words."""
    tokens = [tokenize(label, language) for label in labels]
    terms = lexicon(language).terms(chain.from_iterable(tokens))
    of_token = np.arange(len(labels)).repeat(np.array([len(each) for each in tokens], np.intp))
    owners = of_token[terms["opens"].cumsum(dtype=np.intp) - 1]
    stop = terms["stop"] > 0
    content = ~stop & (terms["stem"] > 0)
    lengths = np.bincount(owners[content], minlength=len(labels))
    return terms[content], lengths, np.bincount(owners[stop], minlength=len(labels))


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
    return lexicon(language).terms(tokenize(label, language))["stem"].tobytes()


def _is_usable(keyphrase: Keyphrase) -> bool:
    return bool(keyphrase.label) and not (keyphrase.excluded or keyphrase.deprecated)


def _read(description: str) -> Keyphrase:
    fields: list[Any] = [tuple(f) if isinstance(f, list) else f for f in json.loads(description)]
    return Keyphrase(*fields)


def _describe(keyphrase: Keyphrase) -> str:
    return json.dumps([getattr(keyphrase, name) for name in keyphrase.__slots__])
