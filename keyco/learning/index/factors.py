"""Latent factors of records and keyphrases, which training fixes.

A record's factors are the weighted sum of those of its *cues*: its n-grams, its title's words and
its metadata. Their product with a keyphrase's factors says how well the two go together. Unlike a
count, this carries over from one word to another that goes with the same subjects, in any language.
"""

from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints, distinct, find, firsts, keyed, stable_order, sums
from keyco.learning.index.classifiers import FITTED
from keyco.learning.index.idf import IdfTable, stem_keys
from keyco.learning.index.metadata import Field, RecordValues, fields_of
from keyco.tables import ArrayState
from keyco.text.terms import pair_hashes

DIMENSIONS = 64
_TITLE_WEIGHT, _METADATA_WEIGHT = 0.6, 0.4
# New records tend to lack class codes, and a year says little of a subject.
_IS_CUE = ~np.isin(list(Field), [Field.CLASS, Field.BROADER_CLASS, Field.YEAR])


class Cues(NamedTuple):
    records: Ints
    keys: Ints
    weights: Floats


def cues_of(
    ngrams: Cues, titles: tuple[Ints, Ints], values: RecordValues, idf_table: IdfTable
) -> Cues:
    """Join the three kinds, each at a fixed length. `titles` are records and their stems."""
    words = distinct(keyed(*titles)[titles[1] > 0])
    stems = words.astype(np.uint32)
    idf = idf_table.idf(idf_table.document_frequencies(stem_keys(stems)))
    fields = fields_of(values.keys)
    hashes = pair_hashes(fields.astype(np.uint32), (values.keys >> 24).astype(np.uint32))
    kept = _IS_CUE.take(fields)
    kinds = (
        _scaled(ngrams, 1),
        _scaled(Cues(words >> 32, ~stems, idf), _TITLE_WEIGHT),
        _scaled(Cues(values.records[kept], hashes[kept], np.ones(kept.sum())), _METADATA_WEIGHT),
    )
    return Cues._make(map(np.concatenate, zip(*kinds, strict=True)))


def _scaled(cues: Cues, length: float) -> Cues:
    norms = np.sqrt(sums(cues.records, np.square(cues.weights, dtype=float), 0)).take(cues.records)
    return cues._replace(
        weights=(length * cues.weights / np.maximum(norms, 1e-9)).astype(np.float32)
    )


class LatentFactors(ArrayState):
    """Without a training, it has no row."""

    STATE = ("cues", "of_cues", "handles", "of_keyphrases", "fitted")

    def __init__(self) -> None:
        self.cues: Ints = np.zeros(0, np.uint32)
        self.of_cues: Floats = np.zeros((0, DIMENSIONS), np.float16)
        self.handles: Ints = np.zeros(0, np.uint64)
        """The checksums of the keyphrases' handles, in order."""
        self.of_keyphrases: Floats = np.zeros((0, DIMENSIONS), np.float16)
        self.fitted = np.zeros(0, FITTED)
        """The records that it was fitted on, by identity."""

    def of_records(self, cues: Cues, count: int) -> Floats:
        """Return shape (records, dimensions)."""
        rows, known = find(self.cues, cues.keys)
        at = known.nonzero()[0]
        at = at.take(stable_order(cues.records.take(at)))
        terms = self.of_cues.take(rows.take(at), axis=0) * cues.weights.take(at)[:, None]
        records, factors = cues.records.take(at), np.zeros((count, DIMENSIONS), np.float32)
        starts = firsts(records).nonzero()[0]
        factors[records.take(starts)] = np.add.reduceat(terms, starts)
        return factors
