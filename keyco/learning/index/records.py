"""The indexed records of a domain: their words, their vectors and their keyphrases."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from keyco.arrays import Entries, Ints, expand_ranges, stable_order
from keyco.keyphrases import Keyphrase
from keyco.learning.index.idf import IdfTable, NgramCounts, count_ngrams
from keyco.learning.index.metadata import RecordValues, record_values
from keyco.learning.index.wordings import WORDING, wordings_of
from keyco.records import Record
from keyco.sorted_tables import Postings
from keyco.tables import ArrayState, Column, Rows, Strings
from keyco.text.analysis import batches_by_language, content_terms
from keyco.text.terms import checksums

WEIGHT_UNIT = 0xFFFF
"""A stored weight is a whole number of these parts of 1, so its sums are exact in any order."""
_POSTING = np.dtype([("row", "<i4"), ("weight", "<u2")])
_READ_AT_ONCE, _COUNTED_AT_ONCE = 512, 64


class CountedRecords(NamedTuple):
    """All that a model keeps of some records in one language."""

    ids: list[str]
    digests: Ints
    language: str
    lengths: Ints
    """How many `stems` and `wordings` each has."""
    title_lengths: Ints
    stems: Ints
    wordings: Entries
    ngrams: NgramCounts
    values: RecordValues
    keyphrases: list[tuple[Keyphrase, ...]]


def count(records: Iterable[Record], domain_language: str) -> Iterator[CountedRecords]:
    """Of records with one id, the last comes last."""
    remaining = iter(records)
    while chunk := list({each.id: each for each in islice(remaining, _READ_AT_ONCE)}.values()):
        for language, positions in batches_by_language(chunk, domain_language, _COUNTED_AT_ONCE):
            some = [chunk[at] for at in positions]
            content = content_terms(some, language)
            yield CountedRecords(
                ids=[record.id for record in some],
                digests=checksums(record.digest for record in some),
                language=language,
                lengths=content.lengths,
                title_lengths=content.title_lengths,
                stems=content.stems,
                wordings=wordings_of(content.terms),
                ngrams=count_ngrams(content),
                values=record_values(some, language),
                keyphrases=[record.keyphrases for record in some],
            )


class RecordIndex(ArrayState):
    """One row for each record. A removed record keeps its row, no longer `present`.

    A row's `stems` end with a 0, so no pair of words crosses from one row to the next.
    """

    STATE = (
        *("ids", "identities", "digests", "present", "languages", "values", "title_lengths"),
        *("stems", "wordings", "ngrams", "weights", "keyphrases"),
        *("by_id", "by_ngram", "by_keyphrase"),
    )

    def __init__(self, idf_table: IdfTable) -> None:
        self._idf_table = idf_table
        self.ids = Strings()
        self.identities = Column(np.uint64)
        self.digests = Column(np.uint64)
        self.present = Column(np.bool_)
        self.languages = Column("U3")
        self.values = Rows(np.uint64)
        self.stems = Rows(np.uint32)
        self.title_lengths = Column(np.int32)
        self.wordings = Rows(WORDING)
        self.ngrams = Rows(np.uint32)
        self.weights = Column(np.uint16)
        """One for each entry of `ngrams`."""
        self.keyphrases = Rows(np.int32)
        self.by_id = Postings(np.uint64, np.int32)
        self.by_ngram = Postings(np.uint32, _POSTING)
        self.by_keyphrase = Postings(np.int32, np.int32)

    def without(self, rows: Ints) -> Self:
        """Return an index to read, in which these rows are not present."""
        index = copy(self)
        index.present = self.present.copy()
        index.present.values[rows] = False
        return index

    def find(self, ids: Iterable[str]) -> tuple[Ints, Ints]:
        """Return the positions in `ids` of the records that are present, and their rows."""
        return self._present(*self.by_id.find(checksums(ids)))

    def find_same(self, records: Sequence[Record]) -> tuple[Ints, Ints]:
        """Return the same for those that are present with their id and their text."""
        positions, rows = self.find(record.id for record in records)
        digests = checksums(records[at].digest for at in positions.tolist())
        same = self.digests.values.take(rows) == digests
        return positions[same], rows[same]

    def rows_of(self, ids: Iterable[str]) -> Ints:
        return self.find(set(ids))[1]

    def rows_with(self, keyphrases: Ints) -> tuple[Ints, Ints]:
        """Return the rows of each keyphrase's records, each with its keyphrase's position."""
        return self._present(*self.by_keyphrase.find(keyphrases.astype(np.int32)))

    def titles(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the stems of their titles, each with its record's position in `rows`."""
        starts = self.stems.bounds.values.take(rows)
        segments, positions = expand_ranges(starts, self.title_lengths.values.take(rows))
        return segments, self.stems.entries.values.take(positions)

    def vectors(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """Return for each of their n-grams its record's position in `rows`, its key and weight."""
        starts = self.ngrams.bounds.values.take(rows)
        segments, positions = expand_ranges(starts, self.ngrams.lengths(rows))
        keys = self.ngrams.entries.values.take(positions)
        return segments, keys, self.weights.values.take(positions)

    def add(self, counted: Sequence[CountedRecords], keyphrases: Ints, lengths: Ints) -> Ints:
        """Give them rows, not present yet, and return those. `lengths` part their keyphrases."""
        first, first_ngram = len(self.present), len(self.weights)
        rows = first + np.arange(len(lengths), dtype=np.int32)
        for records in counted:
            self._add_texts(records)
        self.present.extend(np.zeros(len(rows), np.bool_))
        self.by_id.add(self.identities.values[first:], rows)
        self.keyphrases.extend(keyphrases, lengths)
        self.by_keyphrase.add(keyphrases.astype(np.int32), rows.repeat(lengths))
        keys = self.ngrams.entries.values[first_ngram:]
        order, postings = stable_order(keys), np.empty(len(keys), _POSTING)
        postings["row"] = rows.repeat(self.ngrams.lengths(rows)).take(order)
        postings["weight"] = self.weights.values[first_ngram:].take(order)
        self.by_ngram.add_ordered(keys.take(order), postings)
        return rows

    def _add_texts(self, records: CountedRecords) -> None:
        count, idf_table = len(records.ids), self._idf_table
        self.ids.add(records.ids)
        self.identities.extend(checksums(records.ids))
        self.digests.extend(records.digests)
        self.languages.extend(np.full(count, records.language))
        self.values.extend(records.values.keys, np.bincount(records.values.records))
        self.stems.extend(records.stems, records.lengths)
        self.title_lengths.extend(records.title_lengths)
        self.wordings.extend(records.wordings, records.lengths)
        df = idf_table.document_frequencies(records.ngrams.keys)
        vectors = idf_table.vectors(records.ngrams, df)
        self.ngrams.extend(vectors.keys, np.bincount(vectors.texts, minlength=count))
        self.weights.extend((vectors.weights * WEIGHT_UNIT).round())

    def _present(self, segments: Ints, rows: Ints) -> tuple[Ints, Ints]:
        present = self.present.values.take(rows)
        return segments[present], rows[present]
