"""The indexed records of a domain: their words, their vectors and their keyphrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Ints, expand_ranges
from keyco.keyphrases import Keyphrase
from keyco.learning.index.idf import NGRAM, IdfTable, NgramCounts, count_ngrams
from keyco.learning.index.metadata import value_keys, values_of
from keyco.learning.index.wordings import WORDING, wordings_of
from keyco.records import Record
from keyco.tables import ArrayState, Column, Postings, Rows, Strings
from keyco.text.analysis import content_terms
from keyco.text.identification import record_language
from keyco.text.terms import checksums

_POSTING = np.dtype([("row", "<i4"), ("weight", "<f2")])


class CountedRecord(NamedTuple):
    """All that a model keeps of a record."""

    id: str
    digest: str
    language: str
    stems: Ints
    title_terms: int
    wordings: Entries
    ngrams: NgramCounts
    values: Ints
    """The keys of its metadata."""
    keyphrases: tuple[Keyphrase, ...]


def count(record: Record, domain_language: str) -> CountedRecord:
    language = record_language(record, domain_language)
    terms, title_terms = content_terms(record, language)
    return CountedRecord(
        id=record.id,
        digest=record.digest,
        language=language,
        stems=terms["stem"].astype(np.uint32),
        title_terms=title_terms,
        wordings=wordings_of(terms),
        ngrams=count_ngrams(terms, title_terms),
        values=value_keys(values_of(record.metadata, language)),
        keyphrases=record.keyphrases,
    )


class RecordIndex(ArrayState):
    """One row for each record. A removed record keeps its row, no longer `present`."""

    STATE = (
        *("ids", "identities", "digests", "present", "languages", "values", "title_terms"),
        *("stems", "wordings", "vectors", "keyphrases", "by_id", "by_ngram", "by_keyphrase"),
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
        self.title_terms = Column(np.int32)
        self.wordings = Rows(WORDING)
        self.vectors = Rows(NGRAM)
        self.keyphrases = Rows(np.int32)
        self.by_id = Postings(np.uint64, np.int32)
        self.by_ngram = Postings(np.uint32, _POSTING)
        self.by_keyphrase = Postings(np.int32, np.int32)

    def rows_of(self, ids: Sequence[str]) -> Ints:
        """Return the rows of those that are present."""
        rows = self.by_id.find(checksums(set(ids)))[1]
        return rows[self.present.values[rows]]

    def rows_with(self, keyphrases: Ints) -> tuple[Ints, Ints]:
        """Return the rows of each keyphrase's records, each with its keyphrase's position."""
        segments, rows = self.by_keyphrase.find(keyphrases.astype(np.int32))
        present = self.present.values[rows]
        return segments[present], rows[present]

    def titles(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the stems of their titles, each with its record's position in `rows`."""
        starts = self.stems.bounds.values.take(rows)
        segments, positions = expand_ranges(starts, self.title_terms.values.take(rows))
        return segments, self.stems.entries.values.take(positions)

    def add(self, records: Sequence[CountedRecord], indexings: Sequence[Ints]) -> Ints:
        """Give them rows, and return those."""
        rows = len(self.present) + np.arange(len(records))
        identities = checksums(record.id for record in records)
        self.ids.add([record.id for record in records])
        self.identities.extend(identities)
        self.by_id.add(identities, rows)
        self.digests.extend(checksums(record.digest for record in records))
        self.present.extend(np.ones(len(records), np.bool_))
        self.languages.extend(np.array([record.language for record in records]))
        self.values.append([record.values for record in records])
        self.stems.append([record.stems for record in records])
        self.title_terms.extend(np.array([record.title_terms for record in records]))
        self.wordings.append([record.wordings for record in records])
        self.keyphrases.append(indexings)
        segments, keyphrases = self.keyphrases.gather(rows)
        self.by_keyphrase.add(keyphrases, rows[segments])
        df, vector = self._idf_table.document_frequencies, self._idf_table.vector
        self.vectors.append([vector(r.ngrams, df(r.ngrams.keys)) for r in records])
        segments, ngrams = self.vectors.gather(rows)
        postings = np.empty(len(ngrams), _POSTING)
        postings["row"], postings["weight"] = rows[segments], ngrams["weight"]
        self.by_ngram.add(ngrams["key"], postings)
        return rows
