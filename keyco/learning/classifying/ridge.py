"""Fitting the classifiers of a domain's frequent keyphrases."""

import numpy as np

from keyco.arrays import Floats, Ints, best, counted, find, offsets
from keyco.learning.classifying.sparse import Sparse, sparse
from keyco.learning.index.classifiers import FITTED, Classifiers, count_words
from keyco.learning.index.idf import NgramCounts
from keyco.learning.index.records import RecordIndex
from keyco.learning.index.vocabulary import VocabularyIndex

MIN_RECORDS = 2_000
MAX_RECORDS = 20_000
MIN_USES = 15
MAX_KEYPHRASES = 1_024
MAX_NGRAMS = 4_096
RIDGE = 1.5
_MIN_DF = 5
_DAMPING = 20
_ROWS_AT_ONCE = 1_024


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

    chosen = sparse(of_record, keyphrases, None, (len(rows), len(uses)))[:, frequent]
    ngrams = _count_words(records, rows)
    classifiers.ngrams, df = _telling_ngrams(ngrams, chosen)
    classifiers.root_idf = np.sqrt(np.log(len(rows) / df) + 0.5).astype(np.float32)
    classifiers.handles = handles[frequent]
    texts, columns, values = classifiers.vectors(ngrams)
    design = sparse(
        np.append(texts, np.arange(len(rows))),
        np.append(columns, np.full(len(rows), len(df))),
        np.append(values, np.ones(len(rows), np.float32)),
        (len(rows), len(df) + 1),
    )

    root = _inverse_root(design)
    weights = root.T @ (root @ (design.T @ chosen).toarray())
    classifiers.intercepts = weights[-1].copy()
    classifiers.unit = np.abs(weights).max(keepdims=True)[0] / np.iinfo(np.int16).max
    classifiers.weights = (weights[:-1] / classifiers.unit).round().astype(np.int16)
    classifiers.fitted = np.zeros(len(rows), FITTED)
    classifiers.fitted["identity"] = identities[rows]
    classifiers.fitted["digest"] = records.digests.values[rows]
    classifiers.leverages = _leverages(design, root)
    chosen.sort_indices()
    classifiers.targets.extend(chosen.indices, np.diff(chosen.indptr))
    return classifiers


def _count_words(records: RecordIndex, rows: Ints) -> NgramCounts:
    texts, stems = records.stems.gather(rows)
    title_ends = offsets(records.stems.lengths(rows)) + records.title_lengths.values.take(rows)
    return count_words(texts, stems, np.arange(len(stems)) < title_ends.take(texts))


def _telling_ngrams(ngrams: NgramCounts, chosen: Sparse) -> tuple[Ints, Floats]:
    """Return in order the n-grams that go most with the keyphrases, and how many texts have each.

    An n-gram in df texts scores Σ (texts with it and the keyphrase − chance)² / (df + 20).
    """
    count, (keys, counts) = chosen.shape[0], counted(ngrams.keys)
    keys, df = keys[counts >= _MIN_DF], counts[counts >= _MIN_DF].astype(float)
    rows, found = find(keys, ngrams.keys)
    together = sparse(rows[found], ngrams.texts[found], None, (len(keys), count)) @ chosen
    shares = chosen.sum(axis=0, dtype=float) / count
    expected = together @ shares
    together.data **= 2
    deviations = together.sum(axis=1, dtype=float) - 2 * df * expected + df**2 * (shares @ shares)
    kept = np.sort(best((deviations / (df + _DAMPING)).round(6), MAX_NGRAMS, keys))
    return keys[kept], df[kept]


def _inverse_root(design: Sparse) -> Floats:
    """Return the triangular R for which RᵀR is the inverse of XᵀX + RIDGE·I."""
    from scipy.linalg.lapack import spotrf, strtri

    transposed, size = design.T.tocsr(), design.shape[1]
    gram = np.empty((size, size), np.float32)
    for start in range(0, size, _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        gram[some] = (transposed[some] @ design).toarray()
    gram[np.diag_indices_from(gram)] += RIDGE
    cholesky, _ = spotrf(gram.T, lower=True, overwrite_a=True)
    root: Floats = strtri(cholesky, lower=True, overwrite_c=True)[0]
    return root


def _leverages(design: Sparse, root: Floats) -> Floats:
    """Return |R·x|² for each row x."""
    projected = (
        design[start : start + _ROWS_AT_ONCE] @ root.T
        for start in range(0, design.shape[0], _ROWS_AT_ONCE)
    )
    return np.concatenate([np.einsum("ij,ij->i", each, each) for each in projected])
