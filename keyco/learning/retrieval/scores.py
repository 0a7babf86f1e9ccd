"""Retrieval scores: cheap scores of the keyphrases that anything finds for a batch's records."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyco.arrays import Flags, Floats, Ints, Numbering, maxima, segment_ids, sums
from keyco.learning.batch import Batch
from keyco.learning.index.classifiers import count_words
from keyco.learning.retrieval.coverage import compound_parts, covered_labels
from keyco.learning.retrieval.descriptions import read_descriptions
from keyco.learning.retrieval.metadata import SharedMetadata
from keyco.learning.retrieval.neighbours import SimilarRecords

_LEAST_PREDICTION = 0.05


class Finds(NamedTuple):
    """The hit of each thing that was found."""

    votes: Ints
    """Each voter votes for each of its keyphrases."""
    coverage: Ints
    classifiers: Ints
    common: Ints
    """The domain's commonest keyphrases are worth a look whatever the text says."""
    matches: Ints
    metadata: Ints
    descriptions: Ints
    added: Ints


class RetrievalScores:
    """A *hit* is a record and a keyphrase that was found for it. Each score has shape (hits,).

    `added` are further keyphrases for each record.
    """

    def __init__(self, batch: Batch, *, fitting: bool, added: Sequence[Ints] = ()) -> None:
        self.batch, model, self._size = batch, batch.model, max(len(batch.model.vocabulary), 1)
        self.similar = similar = SimilarRecords(batch, fitting=fitting)
        self.parts = compound_parts(batch.analysis)
        self.covered = covered_labels(batch, self.parts)
        self.metadata, self.descriptions = SharedMetadata(batch), read_descriptions(batch)
        self.vote_voters, votes = model.records.keyphrases.gather(similar.voters.rows)
        *by_metadata, self.metadata_shares = self.metadata.retrieved()
        self._classifier_keyphrases, self._predictions = classifier_predictions(batch)
        likely = (self._predictions > _LEAST_PREDICTION).nonzero()
        common = (model.uses > batch.indexed // 30).nonzero()[0]
        cells = Finds(
            votes=self._cells(similar.voter_records.take(self.vote_voters), votes),
            coverage=self._cells(self.covered.texts, self.covered.keyphrases),
            classifiers=self._cells(likely[0], self._classifier_keyphrases.take(likely[1])),
            common=self._cells(np.arange(len(batch))[:, None], common).ravel(),
            matches=self._cells(batch.match_records, batch.matches.keyphrases),
            metadata=self._cells(*by_metadata),
            descriptions=self._cells(self.descriptions.records, self.descriptions.keyphrases),
            added=self._cells(
                segment_ids(np.array([len(each) for each in added], np.intp)),
                np.concatenate([np.zeros(0, np.intp), *added]),
            ),
        )
        self._hits = Numbering(len(batch) * self._size, *cells)
        self.finds = Finds._make(map(self._hits.__getitem__, cells))
        self.records, self.keyphrases = np.divmod(self._hits.keys, self._size)

    def __len__(self) -> int:
        return len(self._hits)

    def marked(self, *hits: Ints) -> Flags:
        marked = np.zeros(len(self), np.bool_)
        marked[np.concatenate(hits)] = True
        return marked

    def votes_of(self, records: Ints, rows: Ints) -> tuple[Ints, Ints]:
        """Return for each keyphrase of these rows the row's position, and its hit or else -1."""
        positions, keyphrases = self.batch.model.records.keyphrases.gather(rows)
        return positions, self._hits[self._cells(records.take(positions), keyphrases)]

    @cached_property
    def neighbour_votes(self) -> tuple[Ints, Ints]:
        return self.votes_of(self.similar.neighbour_records, self.similar.neighbours.rows)

    @cached_property
    def regression(self) -> Floats:
        """The sum of the ridge coefficients of the neighbours that carry the keyphrase."""
        neighbours, hits = self.neighbour_votes
        return sums(hits, self.similar.neighbours.coefficients.take(neighbours), len(self))

    @cached_property
    def centroid_products(self) -> Floats:
        """text · centroid, as the sum of the text's products with the voters that carry it."""
        products = self.similar.voters.products.take(self.vote_voters)
        return sums(self.finds.votes, products, len(self))

    @cached_property
    def association(self) -> Floats:
        """Σ w(g)²·n(g, k) / (n(g) + 2) over the text's n-grams g, where n(g, k) counts voters."""
        associations = self.similar.voters.associations.take(self.vote_voters)
        return sums(self.finds.votes, associations, len(self))

    @cached_property
    def coverage(self) -> Floats:
        """The coverage of the keyphrase's best-covered label."""
        return maxima(self.finds.coverage, self.covered.shares, len(self))

    def centroid_cosines(self, hits: Ints) -> Floats:
        """Return text · centroid / √(|centroid|² + 0.5), which damps those with few records."""
        model, keyphrases = self.batch.model, self.keyphrases.take(hits)
        uses = model.uses.take(keyphrases)
        squares = uses * (1 + (uses - 1) * model.centroids.cohesion(keyphrases))
        cosines: Floats = self.centroid_products.take(hits) / np.sqrt(squares + 0.5)
        return cosines

    def classified(self, hits: Ints) -> tuple[Flags, Floats]:
        """Return which keyphrases have a classifier, and what that predicts, or else 0."""
        columns = self._columns.take(self.keyphrases.take(hits))
        has_one, predicted = columns >= 0, np.zeros(len(hits))
        predicted[has_one] = self._predictions[self.records.take(hits[has_one]), columns[has_one]]
        return has_one, predicted

    @cached_property
    def _columns(self) -> Ints:
        columns = np.full(self._size, -1, np.int16)
        columns[self._classifier_keyphrases] = np.arange(len(self._classifier_keyphrases))
        return columns

    def _cells(self, records: Ints, keyphrases: Ints) -> Ints:
        return records * self._size + keyphrases


def classifier_predictions(batch: Batch) -> tuple[Ints, Floats]:
    """Return the keyphrases that have a classifier, and predictions of shape (records, those)."""
    classifiers, analysis = batch.model.classifiers, batch.analysis
    if not len(classifiers.handles):
        return np.zeros(0, np.intp), np.zeros((len(batch), 0))
    words = count_words(analysis.texts, analysis.stems, analysis.in_title)
    predicted = classifiers.predict(words, batch.among_fitted(classifiers.fitted))
    columns, keyphrases = batch.model.vocabulary.find_checksums(classifiers.handles)
    return keyphrases, predicted.take(columns, axis=1)
