"""A ridge regression over all records for each frequent keyphrase, which training fixes.

Nearest neighbours say little about a keyphrase that is spread over records of every subject, such
as *Female* or *Retrospective Studies*. A regression weighs the common words that do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from keyco.arrays import Floats, Ints, best, counted, find
from keyco.learning.index.records import RecordIndex
from keyco.learning.index.vocabulary import VocabularyIndex
from keyco.tables import ArrayState, Rows
from keyco.text.terms import bigrams

MIN_RECORDS = 2_000
MAX_RECORDS = 20_000
MIN_USES = 15
MAX_KEYPHRASES = 1_024
MAX_NGRAMS = 4_096
RIDGE = 1.5
_MIN_DF = 5
_DAMPING = 20

_FITTED = np.dtype([("identity", "<u8"), ("digest", "<u8"), ("leverage", "<f4")])


class TextVector(NamedTuple):
    """Rows of the weights, and their values. The last is the intercept's."""

    rows: Ints
    values: Floats


class Classifiers(ArrayState):
    """`weights` has shape (n-grams + 1, keyphrases). Without a training, it has no column."""

    STATE = ("ngrams", "root_idf", "handles", "weights", "fitted", "targets")

    def __init__(self) -> None:
        self.ngrams: Ints = np.zeros(0, np.uint32)
        self.root_idf: Floats = np.zeros(0, np.float32)
        self.handles: Ints = np.zeros(0, np.uint64)
        """The checksum of each column's keyphrase's handle."""
        self.weights: Floats = np.zeros((1, 0), np.float16)
        self.fitted = np.zeros(0, _FITTED)
        """The records that it was fitted on, by identity. `targets` has the columns of each."""
        self.targets = Rows(np.int16)

    def vector(self, stems: Ints, title_terms: int) -> TextVector:
        """Return the stems and bigrams that have weights, as (1 + ln tf)·√idf at unit length."""
        keys, counts = _ngrams(stems, title_terms)
        rows, known = find(self.ngrams, keys)
        values = (1 + np.log(counts[known], dtype=np.float32)) * self.root_idf.take(rows[known])
        values /= np.sqrt(values @ values) or 1
        return TextVector(
            np.append(rows[known], len(self.ngrams)), np.append(values, np.float32(1))
        )

    def predict(self, stems: Ints, title_terms: int, without: int | None = None) -> Floats:
        """Return each column's prediction, as if it had not been fitted on the record `without`.

        That is a position in `fitted`, and the text is that record's. With its leverage h and its
        targets y, the leave-one-out prediction is exactly (ŷ − h·y) / (1 − h).
        """
        rows, values = self.vector(stems, title_terms)
        predicted: Floats = values @ self.weights.take(rows, axis=0).astype(np.float32)
        if without is not None:
            leverage = self.fitted["leverage"][without]
            predicted[self.targets[without]] -= leverage
            predicted /= 1 - leverage
        return predicted


def fit_classifiers(records: RecordIndex, vocabulary: VocabularyIndex) -> Classifiers:
    """Solve (XᵀX + RIDGE·I)·W = XᵀY, on a sample that does not depend on the records' order."""
    classifiers, identities = Classifiers(), records.identities.values
    rows = records.present.values.nonzero()[0]
    rows = rows[identities[rows].argsort()][:MAX_RECORDS]
    of_record, keyphrases = records.keyphrases.gather(rows)
    uses = np.bincount(keyphrases, minlength=len(vocabulary))
    handles = vocabulary.handle_checksums()
    frequent = best(np.where(uses >= MIN_USES, uses, 0.0), MAX_KEYPHRASES, handles)
    if len(rows) < MIN_RECORDS or not len(frequent):
        return classifiers

    chosen = csr_array(
        (np.ones(len(keyphrases), np.float32), (of_record, keyphrases)), (len(rows), len(uses))
    )[:, frequent]
    stems = [(records.stems[row], int(records.title_terms.values[row])) for row in rows.tolist()]
    classifiers.ngrams, df = _telling_ngrams([_ngrams(*text)[0] for text in stems], chosen)
    classifiers.root_idf = np.sqrt(np.log(len(rows) / df) + 0.5).astype(np.float32)
    classifiers.handles = handles[frequent]
    vectors = [classifiers.vector(*text) for text in stems]
    positions, values = zip(*vectors, strict=True)
    texts = _matrix(positions, np.concatenate(values), len(df) + 1)

    inverse = _regularised_inverse((texts.T @ texts).toarray())
    classifiers.weights = (inverse @ (texts.T @ chosen).toarray()).astype(np.float16)
    classifiers.fitted = np.zeros(len(rows), _FITTED)
    classifiers.fitted["identity"] = identities[rows]
    classifiers.fitted["digest"] = records.digests.values[rows]
    classifiers.fitted["leverage"] = [x @ inverse[np.ix_(at, at)] @ x for at, x in vectors]
    chosen.sort_indices()
    classifiers.targets.extend(chosen.indices, np.diff(chosen.indptr))
    return classifiers


def _ngrams(stems: Ints, title_terms: int) -> tuple[Ints, Ints]:
    """Count the stems and their bigrams. The title counts three times."""
    title = stems[: title_terms + 1]
    stems = np.concatenate([title, title, stems])
    return counted(np.concatenate([stems[stems > 0], bigrams(stems)]))


def _telling_ngrams(texts: Sequence[Ints], chosen: csr_array) -> tuple[Ints, Ints]:
    """Return in order the n-grams that go most with the keyphrases, and how many texts have each.

    An n-gram in df texts scores Σ (texts with it and the keyphrase − chance)² / (df + 20).
    """
    keys, df = counted(np.concatenate(texts))
    keys, df = keys[df >= _MIN_DF], df[df >= _MIN_DF].astype(float)
    columns = [at[found] for at, found in (find(keys, text) for text in texts)]
    holds = _matrix(columns, np.ones(int(df.sum()), np.float32), len(keys))
    together, shares = holds.T @ chosen, chosen.sum(axis=0, dtype=float) / len(texts)
    squares = together.power(2).sum(axis=1, dtype=float)
    deviations = squares - 2 * df * (together @ shares) + df**2 * (shares @ shares)
    kept = np.sort(best((deviations / (df + _DAMPING)).round(6), MAX_NGRAMS, keys))
    return keys[kept], df[kept]


def _matrix(columns: Sequence[Ints], values: Floats, width: int) -> csr_array:
    """Return a sparse matrix, from the columns of each row and all their values."""
    bounds = np.cumsum([0, *map(len, columns)])
    return csr_array((values, np.concatenate(columns), bounds), (len(columns), width))


def _regularised_inverse(gram: Floats) -> Floats:
    from scipy.linalg import inv  # Slow to import.

    gram[np.diag_indices_from(gram)] += RIDGE
    inverse: Floats = np.ascontiguousarray(inv(gram, overwrite_a=True, check_finite=False))
    return inverse
