"""The cosines between a record's embedding and the labels of a vocabulary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyco.arrays import Floats, Ints, best, distinct
from keyco.learning.batch import Batch
from keyco.learning.embeddings import LabelEmbeddings, Semantics

CLOSEST = 25
CLOSEST_TO_A_PHRASE = 2
_PARAPHRASE = 0.6


@dataclass(frozen=True, eq=False)
class Similarity:
    batch: Batch
    phrases: tuple[str, ...]
    labels: LabelEmbeddings
    rows: Ints
    """Each keyphrase's row in `labels`; -1 if it has none, or may not be suggested."""
    cosines: Floats
    """To the text, the title and each phrase; shape (2 + phrases, the vocabulary's keyphrases).

    They are 0 for a keyphrase without a row.
    """

    @cached_property
    def closest(self) -> Ints:
        """The keyphrases that are closest to the text and its title together, best first."""
        return best(self.cosines[0] + self.cosines[1], CLOSEST, self._identities)

    @cached_property
    def retrieved(self) -> Ints:
        """Those, and the closest to each phrase. A text without a candidate has none."""
        if self.batch.analysis.is_tagged and not self.phrases:
            return np.zeros(0, np.intp)
        by_phrase = [best(each, CLOSEST_TO_A_PHRASE, self._identities) for each in self.cosines[2:]]
        keyphrases = distinct(np.concatenate([self.closest, *by_phrase]))
        return keyphrases.take(self._identities.take(keyphrases).argsort())

    def vectors_of(self, keyphrases: Ints) -> Floats:
        """Return their labels' vectors, and zeros for one without a row."""
        rows = self.rows.take(keyphrases)
        vectors: Floats = self.labels.vectors[rows] * (rows >= 0)[:, None]
        return vectors

    def paraphrase(self, keyphrase: int) -> str:
        """Return the phrase that is closest to the keyphrase, if one is close."""
        cosines = self.cosines[2:, keyphrase]
        return self.phrases[cosines.argmax()] if cosines.max(initial=0) >= _PARAPHRASE else ""

    @cached_property
    def _identities(self) -> Ints:
        return self.batch.model.vocabulary.identities(np.arange(len(self.rows)))


def similarities(semantics: Semantics | None, batch: Batch) -> list[Similarity | None]:
    """Return one for each record, or nothing for one that has no embedding."""
    if not (semantics and len(semantics.labels.keys)):
        return [None] * len(batch)
    labels, embeddings = semantics.labels, semantics.embed(batch.records)
    vectors = [each.vectors for each in embeddings if each]
    if not vectors:
        return [None] * len(batch)
    vocabulary = batch.model.vocabulary
    rows = labels.rows_of(vocabulary.label_checksums())
    rows[~batch.model.suggestible(np.arange(len(vocabulary)))] = -1
    # One product for all the records reads the labels' vectors once.
    products = labels.whitening(np.vstack(vectors)) @ labels.vectors.T
    cosines = products.take(rows, axis=1)
    cosines *= rows >= 0
    by_record = iter(np.split(cosines, np.cumsum([len(each) for each in vectors])))
    return [
        Similarity(batch, each.phrases, labels, rows, next(by_record)) if each else None
        for each in embeddings
    ]
