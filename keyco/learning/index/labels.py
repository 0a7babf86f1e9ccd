"""A vocabulary's labels as one language analyses them, and the indexes that find them in a text."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyco.arrays import (
    Entries,
    Flags,
    Floats,
    Ints,
    Numbering,
    expand_ranges,
    offsets,
    segment_ids,
    sums,
)
from keyco.keyphrases import Keyphrase
from keyco.learning.index.idf import IdfTable, stem_keys
from keyco.learning.index.variants import translations_of, variants_of
from keyco.plain import plain
from keyco.sorted_tables import Postings
from keyco.tables import ArrayState, Column, Rows
from keyco.text.terms import (
    MAX_ACRONYM_LETTERS,
    TERM,
    LetterCase,
    lexicon,
    phrase_hashes,
    without_stop_words,
)
from keyco.text.tokens import BREAK, tokenize

_RANGE = np.dtype([("first_label", "<i4"), ("labels", "<i4"), ("untranslated", "?")], align=True)
_LABEL = np.dtype(
    [
        ("phrase", "<u8"),
        ("form", "<u8"),
        ("keyphrase", "<i4"),
        ("numeral", "<u4"),  # the stem of its last numeral, if it has one
        ("stop_words", "<i2"),
        ("shortened", "?"),
        ("synonym", "?"),
        ("has_acronym", "?"),
        ("capitals", "i1"),  # 1 if a word too long for an acronym is in capitals, -1 if none is
        ("current", "?"),
    ],
    align=True,
)
_SHARE = np.dtype([("label", "<i4"), ("share", "<f4")])
_PREFIX_SHARE = 0.4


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


class Coverage(NamedTuple):
    """The share of a label's idf that a text has, text by text."""

    texts: Ints
    labels: Ints
    keyphrases: Ints
    shares: Floats

    def where(self, kept: Flags) -> "Coverage":
        return self if kept.all() else Coverage._make(each[kept] for each in self)


class LabelIndex(ArrayState):
    """Labels are known by a number, which only holds within this language."""

    STATE = ("_ranges", "_labels", "_words", "_by_phrase", "_by_word")

    def __init__(
        self,
        language: str,
        domain_language: str,
        idf_table: IdfTable,
        follow_successors: Callable[[Ints], Ints],
    ) -> None:
        self._language, self._is_foreign = language, language != domain_language
        self._idf_table, self._follow_successors = idf_table, follow_successors
        self._ranges = Column(_RANGE)
        self._labels = Column(_LABEL)
        self._words = Rows(TERM)
        self._by_phrase = Postings(np.uint64, np.int32)
        self._by_word = Postings(np.uint32, _SHARE)
        self._in_capitals: bool | None = None

    def grow(self, size: int) -> None:
        """Make room for a vocabulary of this size. Its new keyphrases have no label yet."""
        self._ranges.extend(np.zeros(size - len(self._ranges), _RANGE))

    def is_untranslated(self, numbers: Ints) -> Flags:
        """Mark the keyphrases that have no label in this language, which is not the domain's."""
        untranslated: Flags = self._ranges.values["untranslated"][numbers]
        return untranslated

    def preferred(self, numbers: Ints) -> Ints:
        """Return each one's first label, and -1 for one that has none."""
        rows = self._ranges.values.take(numbers)
        return np.where(rows["labels"] > 0, rows["first_label"], -1)

    def labels_of(self, numbers: Ints) -> tuple[Ints, Ints]:
        """Return their labels, preferred first, each with its keyphrase's position in `numbers`."""
        rows = self._ranges.values.take(numbers)
        return expand_ranges(rows["first_label"], rows["labels"])

    def all(self) -> tuple[Ints, Ints]:
        """Return every label, and the keyphrase that a text with that label holds."""
        labels = self._labels.values["current"].nonzero()[0]
        return labels, self._follow_successors(self._labels.values["keyphrase"][labels])

    def find(self, hashes: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the labels with these hashes of stems: the hash's position, label and keyphrase.

        They are in the order of `hashes`, and a whole label comes before a shortened one.
        """
        positions, labels = self._by_phrase.find(hashes)
        rows = self._labels.values.take(labels)
        order = np.lexsort((rows["form"], rows["shortened"], positions))
        order = order[rows["current"][order]]
        return positions[order], labels[order], self._follow_successors(rows["keyphrase"][order])

    def covered(self, texts: Ints, keys: Ints, strengths: Floats, least: float) -> Coverage:
        """Return the labels of which a text covers more than `least`.

        `keys` are stems and prefixes. Each adds its strength times its share of the label's idf.
        """
        segments, entries = self._by_word.find(keys)
        size = max(len(self._labels), 1)
        cells = (texts * size).take(segments) + entries["label"]
        found = Numbering(size * (texts.max(initial=0) + 1), cells)
        shares = sums(found[cells], entries["share"] * strengths.take(segments), len(found))
        enough = (shares > least).nonzero()[0]
        texts, labels = np.divmod(found.keys.take(enough), size)
        rows = self._labels.values.take(labels)
        keyphrases = self._follow_successors(rows["keyphrase"])
        return Coverage(texts, labels, keyphrases, shares.take(enough)).where(rows["current"])

    def forms(self, labels: Ints) -> LabelForms:
        rows = self._labels.values.take(labels)
        return LabelForms(
            stems=rows["phrase"],
            form=rows["form"],
            stop_words=rows["stop_words"],
            shortened=rows["shortened"],
            synonym=rows["synonym"],
            has_acronym=rows["has_acronym"] & (not self._is_in_capitals()),
            numeral=rows["numeral"],
        )

    def terms_of(self, labels: Ints) -> tuple[Ints, Entries]:
        """Return their content words, each with its label's position in `labels`."""
        return self._words.gather(labels)

    def _is_in_capitals(self) -> bool:
        """Whether most labels are written in capitals, which then mark no acronym."""
        if self._in_capitals is None:
            labels = self._labels.values
            self._in_capitals = bool(labels["capitals"][labels["current"]].sum() > 0)
        return self._in_capitals

    def put(self, keyphrases: Sequence[Keyphrase], numbers: Ints) -> None:
        """Index their labels, in place of those that they had."""
        self._labels.values["current"][self.labels_of(numbers)[1]] = False
        self._ranges.values["untranslated"][numbers] = [
            self._is_foreign and not translations_of(each, self._language) for each in keyphrases
        ]
        named = [
            (at, name)
            for at, each in enumerate(keyphrases)
            for name in variants_of(each, self._language, is_foreign=self._is_foreign)
        ]
        words, lengths, stop_words = label_terms([name.text for _, name in named], self._language)
        kept = lengths > 0
        segments = np.array([at for at, _ in named], np.intp)[kept]
        lengths, first = lengths[kept], len(self._labels)
        counts = np.bincount(segments, minlength=len(numbers))
        self._ranges.values["labels"][numbers] = counts
        self._ranges.values["first_label"][numbers] = first + offsets(counts)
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
        segments = segment_ids(lengths)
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
    of_token = segment_ids(np.array([len(each) for each in tokens], np.intp))
    segments = of_token[terms["opens"].cumsum(dtype=np.intp) - 1]
    terms, kept = without_stop_words(terms)
    content = terms["stem"] > 0
    lengths = np.bincount(segments[kept][content], minlength=len(labels))
    return terms[content], lengths, np.bincount(segments[~kept], minlength=len(labels))


def _note_capitals_and_numerals(labels: Entries, words: Entries, lengths: Ints) -> None:
    """In a label of several words that are all in capitals, none is taken for an acronym."""
    segments, count = segment_ids(lengths), len(labels)
    upper, long = words["case"] == LetterCase.UPPER, words["letters"] > MAX_ACRONYM_LETTERS
    has_small_letters = sums(segments, ~upper & ~words["numeral"], count) > 0
    words["acronym"] &= (has_small_letters | (lengths == 1)).take(segments)
    labels["has_acronym"] = sums(segments, words["acronym"], count) > 0
    labels["capitals"] = (sums(segments, long, count) > 0) * np.where(has_small_letters, -1, 1)
    labels["numeral"][segments[words["numeral"]]] = words["stem"][words["numeral"]]
