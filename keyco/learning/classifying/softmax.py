"""Fitting the latent factors, as a low-rank softmax classifier of records.

That is fastText's model (Joulin and others, Bag of Tricks for Efficient Text Classification, 2017),
with a sampled softmax: each minibatch only tells its own records' keyphrases apart. A keyphrase's
factors are its own plus those of its label's words, so that a rare one learns from its like.
"""

import numpy as np

from keyco.arrays import Floats, Ints, Numbering, counted, find, grouped, segment_ids, sums
from keyco.learning.classifying.sparse import Sparse, sparse
from keyco.learning.index.classifiers import FITTED
from keyco.learning.index.factors import DIMENSIONS, Cues, LatentFactors, cues_of
from keyco.learning.index.metadata import RecordValues
from keyco.learning.model import DomainModel
from keyco.progress import Progress, silent

MIN_RECORDS = 3_000
MAX_RECORDS = 100_000
MIN_DF = 10
_EPOCHS = 2
_MINIBATCHES = 72
_CUE_RATE, _LABEL_RATE = 0.06, 0.03
_ROWS_AT_ONCE = 2_048


def fit_factors(model: DomainModel, set_aside: Ints, progress: Progress = silent) -> LatentFactors:
    """Fit them on all but these rows, in a way that does not depend on the records' order."""
    factors, records, vocabulary = LatentFactors(), model.records, model.vocabulary
    rows = records.without(set_aside).present.values.nonzero()[0]
    rows = rows[records.identities.values[rows].argsort()][:MAX_RECORDS]
    if len(rows) < MIN_RECORDS:
        return factors

    keyphrases = model.exists(np.arange(len(vocabulary))).nonzero()[0]
    keyphrases = keyphrases[vocabulary.identities(keyphrases).argsort()]
    chosen = sparse(*records.keyphrases.gather(rows), None, (len(rows), len(vocabulary)))
    factors.cues, texts = _cue_matrix(model, rows)
    labels = _label_matrix(model, keyphrases)
    of_cues, of_words = _descend(texts, chosen[:, keyphrases].sorted_indices(), labels, progress)

    handles = vocabulary.handle_checksums()[keyphrases]
    factors.of_cues, factors.handles = of_cues.astype(np.float16), np.sort(handles)
    factors.of_keyphrases = (labels @ of_words)[handles.argsort()].astype(np.float16)
    factors.fitted = np.zeros(len(rows), FITTED)
    factors.fitted["identity"] = records.identities.values[rows]
    factors.fitted["digest"] = records.digests.values[rows]
    return factors


def _cue_matrix(model: DomainModel, rows: Ints) -> tuple[Ints, Sparse]:
    """Return the cues that `MIN_DF` records have, and their weights; shape (rows, cues)."""
    from scipy.sparse import vstack  # Slow to import.

    records, parts = model.records, np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)

    def cues(some: Ints) -> Cues:
        ngrams = Cues._make(records.vectors(some))
        values = RecordValues(*records.values.gather(some))
        found = cues_of(ngrams, records.titles(some), values, model.idf_table)
        return found._replace(records=found.records.astype(np.uint16))

    every = list(map(cues, parts))
    keys, df = counted(np.concatenate([each.keys for each in every]))
    keys, blocks = keys[df >= MIN_DF], []
    for some, each in zip(parts, every, strict=True):
        own, key = grouped(each.keys)
        columns, found = find(keys, own)
        known = found.take(key)
        cells = each.records[known], columns.take(key[known])
        blocks.append(sparse(*cells, each.weights[known], (len(some), len(keys))))
    return keys, vstack(blocks, format="csr")


def _label_matrix(model: DomainModel, keyphrases: Ints) -> Sparse:
    """Each has a column of its own, and shares those of its label's stems and their two ends."""
    index, count = model.vocabulary.labels(model.language), len(keyphrases)
    labels = index.preferred(keyphrases)
    segments, terms = index.terms_of(labels[labels >= 0])
    rows = np.tile((labels >= 0).nonzero()[0].take(segments), 3)
    words, word = grouped(np.concatenate([terms["stem"], terms["prefix"], terms["suffix"]]))
    weights = 1 / np.sqrt(np.bincount(rows).take(rows))
    return sparse(
        np.append(np.arange(count), rows),
        np.append(np.arange(count), count + word),
        np.append(np.ones(count), weights).astype(np.float32),
        (count, count + len(words)),
    )


def _descend(
    texts: Sparse, chosen: Sparse, labels: Sparse, progress: Progress
) -> tuple[Floats, Floats]:
    """Return the factors of the columns of `texts`, and of those of `labels`.

    A record with n keyphrases weighs √n. A keyphrase's logit has ln(uses) added, so that the
    factors need not learn how common it is, and ln(its chance to be in a minibatch) taken off.
    """
    random, count = np.random.default_rng(0), texts.shape[0]
    minibatches = max(_MINIBATCHES, count // 1_024)
    uses = sums(chosen.indices, chosen.data, chosen.shape[1]) + 1e-6
    priors = np.log(uses / -np.expm1(-uses / minibatches)).astype(np.float32)
    cues = _Adagrad(texts.shape[1], _CUE_RATE, random)
    words = _Adagrad(labels.shape[1], _LABEL_RATE, random)
    for _ in range(_EPOCHS):
        for rows in np.array_split(random.permutation(count), minibatches):
            inputs, cue_rows = _compacted(texts[rows])
            targets, keyphrases = _compacted(chosen[rows])
            outputs, word_rows = _compacted(labels[keyphrases])
            of_records = inputs @ cues.values.take(cue_rows, axis=0)
            of_keyphrases = outputs @ words.values.take(word_rows, axis=0)
            errors = _softmax_errors(
                of_records @ of_keyphrases.T + priors.take(keyphrases), targets
            )
            cues.step(cue_rows, inputs.T @ (errors @ of_keyphrases))
            words.step(word_rows, outputs.T @ (errors.T @ of_records))
            progress(0, None)
    return cues.values, words.values


def _softmax_errors(logits: Floats, targets: Sparse) -> Floats:
    """Turn the logits into the gradient of the weighted cross-entropy."""
    lengths = np.diff(targets.indptr)
    logits -= logits.max(axis=1, keepdims=True)
    errors = np.exp(logits, out=logits)
    errors *= (np.sqrt(lengths) / errors.sum(axis=1)).astype(np.float32)[:, None]
    rows = segment_ids(lengths)
    errors[rows, targets.indices] -= 1 / np.sqrt(lengths.take(rows))
    return errors


def _compacted(matrix: Sparse) -> tuple[Sparse, Ints]:
    """Return it without its empty columns, and the numbers of the others."""
    columns = Numbering(matrix.shape[1], matrix.indices)
    parts = matrix.data, columns[matrix.indices].astype(np.int32), matrix.indptr
    return type(matrix)(parts, (matrix.shape[0], len(columns))), columns.keys


class _Adagrad:
    """Rows of factors. A row's steps shrink with the gradients that it has had."""

    def __init__(self, rows: int, rate: float, random: np.random.Generator) -> None:
        self.values = random.standard_normal((rows, DIMENSIONS), np.float32) * np.float32(0.02)
        self._rate, self._squares = rate, np.full(rows, 1e-3, np.float32)

    def step(self, rows: Ints, gradients: Floats) -> None:
        self._squares[rows] += np.einsum("ij,ij->i", gradients, gradients) / DIMENSIONS
        gradients *= (self._rate / np.sqrt(self._squares.take(rows)))[:, None]
        self.values[rows] -= gradients
