"""The indexed records of a domain: their words, their vectors and their keyphrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyco.arrays import Ints
from keyco.keyphrases import Keyphrase
from keyco.learning.weights import FEATURE, Counts, Weights, count_features
from keyco.records import Record
from keyco.tables import Column, Postings, Rows, Stored, Strings
from keyco.text.analysis import content_terms
from keyco.text.terms import checksums

_POSTING = np.dtype([("row", "<i4"), ("weight", "<f2")])


class Counted(NamedTuple):
    """All that a model keeps of a record."""

    id: str
    digest: str
    stems: Ints
    features: Counts
    keyphrases: tuple[Keyphrase, ...]


def count(record: Record, language: str) -> Counted:
    terms, title_terms = content_terms(record, language)
    stems, features = terms["stem"].astype(np.uint32), count_features(terms, title_terms)
    return Counted(record.id, record.digest, stems, features, record.keyphrases)


class RecordIndex(Stored):
    """One row for each record. A removed record keeps its row, no longer `present`."""

    STATE = (
        *("ids", "identities", "digests", "present"),
        *("stems", "vectors", "keyphrases", "by_id", "by_feature", "by_keyphrase"),
    )

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.ids = Strings()
        self.identities = Column(np.uint64)
        self.digests = Column(np.uint64)
        self.present = Column(np.bool_)
        self.stems = Rows(np.uint32)
        self.vectors = Rows(FEATURE)
        self.keyphrases = Rows(np.int32)
        self.by_id = Postings(np.uint64, np.int32)
        self.by_feature = Postings(np.uint32, _POSTING)
        self.by_keyphrase = Postings(np.int32, np.int32)

    def rows_of(self, ids: Sequence[str]) -> Ints:
        """Return the rows of those that are present."""
        rows = self.by_id.find(checksums(set(ids)))[1]
        return rows[self.present.values[rows]]

    def rows_with(self, keyphrases: Ints) -> tuple[Ints, Ints]:
        """Return the rows of each keyphrase's records, each with its keyphrase's position."""
        owners, rows = self.by_keyphrase.find(keyphrases.astype(np.int32))
        present = self.present.values[rows]
        return owners[present], rows[present]

    def add(self, records: Sequence[Counted], indexings: Sequence[Ints]) -> Ints:
        """Give them rows, and return those."""
        rows = len(self.present) + np.arange(len(records))
        identities = checksums(record.id for record in records)
        self.ids.add([record.id for record in records])
        self.identities.extend(identities)
        self.by_id.add(identities, rows)
        self.digests.extend(checksums(record.digest for record in records))
        self.present.extend(np.ones(len(records), np.bool_))
        self.stems.append([record.stems for record in records])
        self.keyphrases.append(indexings)
        owners, keyphrases = self.keyphrases.gather(rows)
        self.by_keyphrase.add(keyphrases, rows[owners])
        holders_of, vector = self._weights.holders_of, self._weights.vector
        self.vectors.append([vector(r.features, holders_of(r.features.keys)) for r in records])
        owners, features = self.vectors.gather(rows)
        postings = np.empty(len(features), _POSTING)
        postings["row"], postings["weight"] = rows[owners], features["weight"]
        self.by_feature.add(features["key"], postings)
        return rows
