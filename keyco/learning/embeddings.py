"""What a sentence encoder makes of a domain's labels, and of the records put to it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints, best, find, grouped, maxima
from keyco.keyphrases import label_key
from keyco.learning.ranker.network import Network
from keyco.plain import plain
from keyco.records import Record
from keyco.tables import ArrayState
from keyco.text.analysis import Analysis, analyse
from keyco.text.encoder import Encoder, unit
from keyco.text.identification import record_language
from keyco.text.terms import checksum, phrase_hashes

PHRASES = 6
_REMEMBERED = 2_000
_WHITENING_SAMPLE = 5_000


class RecordEmbedding(NamedTuple):
    vectors: Floats
    """Those of its text, of its title, and of its phrases; shape (2 + phrases, dimensions)."""
    phrases: tuple[str, ...]
    """Its most prominent candidates, best first."""


Embed = Callable[[Sequence[Record]], Sequence[RecordEmbedding | None]]


class RecordEmbedder:
    """An `Embed` that remembers the latest records. Threads can share it."""

    def __init__(self, encoder: Encoder, domain_language: str) -> None:
        self.encoder, self._language = encoder, domain_language
        self._latest: OrderedDict[tuple[str, str, str], RecordEmbedding] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, records: Sequence[Record]) -> list[RecordEmbedding]:
        keys = [(each.digest, each.title[:200], each.language) for each in records]
        with self._lock:
            found = {key: self._latest[key] for key in keys if key in self._latest}
        new = {key: each for key, each in zip(keys, records, strict=True) if key not in found}
        found.update(zip(new, self._embed(list(new.values())), strict=True))
        with self._lock:
            self._latest.update(found)
            while len(self._latest) > _REMEMBERED:
                self._latest.popitem(last=False)
        return [found[key] for key in keys]

    def _embed(self, records: Sequence[Record]) -> list[RecordEmbedding]:
        analyses = (analyse([each], record_language(each, self._language)) for each in records)
        phrases = [_prominent_phrases(each) for each in analyses]
        passages = [
            [text := record.text.strip(), plain(record.title).strip() or text, *own]
            for record, own in zip(records, phrases, strict=True)
        ]
        rows = {text: row for row, text in enumerate({t: 0 for each in passages for t in each})}
        vectors = self.encoder.encode(list(rows))
        return [
            RecordEmbedding(vectors[[rows[text] for text in texts]], own)
            for texts, own in zip(passages, phrases, strict=True)
        ]


def _prominent_phrases(analysis: Analysis) -> tuple[str, ...]:
    """Return the candidates that stand in the title or early, recur, or have frequent words."""
    candidates, stems = analysis.candidates, analysis.terms["stem"]
    if not len(candidates.starts):
        return ()
    stem = grouped(stems)[1]
    totals = np.append(0, np.log1p(np.bincount(stem)).take(stem).cumsum())
    starts, lengths = candidates
    scores = (totals.take(starts + lengths) - totals.take(starts)) / np.sqrt(lengths)
    scores += 2 * analysis.in_title.take(starts) + 1 / np.sqrt(starts + 1)
    hashes, first, phrase = np.unique(
        phrase_hashes(stems, *candidates), return_index=True, return_inverse=True
    )
    chosen = best(maxima(phrase, scores, len(hashes)) + np.bincount(phrase) / 2, PHRASES, first)
    return tuple(map(analysis.label, analysis.spans(candidates.where(first.take(chosen)))))


class LabelVectors(NamedTuple):
    """Labels as the encoder gave them."""

    keys: Ints
    vectors: Floats
    """In 16 bits; shape (labels, dimensions)."""


def keyed_labels(labels: Iterable[str]) -> dict[int, str]:
    """Return one spelling for each label, by the checksum that a vocabulary knows it under."""
    spellings = {checksum(label_key(each)): each for each in sorted(labels) if each}
    return dict(sorted(spellings.items()))


def embed_labels(encoder: Encoder, labels: dict[int, str]) -> LabelVectors:
    vectors = encoder.encode([plain(label) for label in labels.values()])
    return LabelVectors(np.array(list(labels), np.uint64), vectors.astype(np.float16))


class Whitening(ArrayState):
    """Centres vectors on the labels' mean, and evens out the labels' variance in all directions.

    What all of a vocabulary shares then counts for little, and any encoder's cosines have about
    the same scale. The fewer the labels, the less it does.
    """

    STATE = ("centre", "matrix")

    centre: Floats
    matrix: Floats

    @classmethod
    def fit(cls, labels: LabelVectors) -> "Whitening":
        sample = labels.vectors[labels.keys.argsort()[:_WHITENING_SAMPLE]].astype(np.float64)
        count, dimensions = sample.shape
        whitening, centre = cls(), sample.sum(axis=0) / (count + 5)
        centred = sample - centre
        variances, directions = np.linalg.eigh(centred.T @ centred / (count + 1))
        shrinkage = (0.2 + 3 * dimensions / (count + 1)) * variances.mean() + 1e-9
        whitening.centre = centre.astype(np.float32)
        whitening.matrix = (directions / np.sqrt(variances + shrinkage)).astype(np.float32)
        return whitening

    def __call__(self, vectors: Floats) -> Floats:
        return unit((vectors - self.centre) @ self.matrix)


class LabelEmbeddings:
    """Labels' whitened vectors, a row each. It never changes, so threads can share it."""

    def __init__(self, whitening: Whitening, keys: Ints, vectors: Floats) -> None:
        self.whitening, self.keys, self.vectors = whitening, keys, vectors
        self._sorted_keys, self._rows = np.unique(keys, return_index=True)

    @classmethod
    def of(cls, whitening: Whitening, labels: LabelVectors) -> "LabelEmbeddings":
        return cls(whitening, labels.keys, whitening(labels.vectors))

    def extended(self, labels: LabelVectors) -> "LabelEmbeddings":
        vectors = np.vstack([self.vectors, self.whitening(labels.vectors)])
        return LabelEmbeddings(self.whitening, np.append(self.keys, labels.keys), vectors)

    def rows_of(self, keys: Ints) -> Ints:
        """Return each label's row, and -1 for one that is not embedded yet."""
        positions, found = find(self._sorted_keys, keys)
        return np.where(found, np.append(self._rows, -1).take(positions), -1)


@dataclass(frozen=True)
class Semantics:
    """All that a model needs in order to use an encoder."""

    embed: Embed
    labels: LabelEmbeddings
    rescorer: Network
