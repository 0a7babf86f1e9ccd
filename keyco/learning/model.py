"""A domain's model: a pure function of its training, its vocabulary and its indexed records."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from keyco.arrays import Ints, distinct
from keyco.graphs.coranking import Lambdas
from keyco.graphs.domain import DomainGraph
from keyco.keyphrases import Keyphrase
from keyco.learning.embeddings import Semantics
from keyco.learning.index.centroids import Centroids
from keyco.learning.index.classifiers import Classifiers
from keyco.learning.index.idf import IdfTable
from keyco.learning.index.keyphraseness import record_keys
from keyco.learning.index.metadata import MetadataCounts
from keyco.learning.index.records import CountedRecord, RecordIndex, count
from keyco.learning.index.spellings import resolve
from keyco.learning.index.vocabulary import VocabularyIndex
from keyco.learning.ranker.network import Ranker, bundled_ranker
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.tables import ArrayState, CountTable
from keyco.text.terms import lexicon

_CHUNK = 20_000


class DomainModel(ArrayState):
    """Suggesting only reads it. Whoever shares it between threads locks it while it changes."""

    STATE = (
        *("idf_table", "classifiers", "ranker"),
        *("vocabulary", "records", "graph", "keyphraseness", "metadata", "centroids"),
    )

    def __init__(
        self,
        language: str,
        idf_table: IdfTable | None = None,
        ranker: Ranker | None = None,
        classifiers: Classifiers | None = None,
    ) -> None:
        lexicon(language)  # Refuses an unknown language now, not at the first record.
        self.language = language
        """That of the keyphrases' labels, and of a record that states none."""
        self.version = 0
        """Raised by every change, for whoever keeps something worked out from the model."""
        self.closed = False
        self.thesauri_only = False
        self.lambdas = Lambdas()
        self.semantics: Semantics | None = None
        self.idf_table = idf_table or IdfTable()
        self.classifiers = classifiers or Classifiers()
        self.ranker = ranker or bundled_ranker()
        self.vocabulary = VocabularyIndex(language, self.idf_table)
        self.records = RecordIndex(self.idf_table)
        self.graph = DomainGraph()
        self.keyphraseness = CountTable(np.uint32)
        self.metadata = MetadataCounts()
        self.centroids = Centroids(self.records)

    @classmethod
    def build(
        cls,
        records: Iterable[Record] = (),
        *,
        language: str,
        vocabulary: Iterable[Keyphrase] = (),
        progress: Progress = silent,
    ) -> "DomainModel":
        """Index the records that have keyphrases. The ranker is the bundled one."""
        counted = []
        for record in records:
            if record.keyphrases:
                counted.append(count(record, language))
                progress(len(counted), None)
        model = cls(language, IdfTable([record.ngrams for record in counted]))
        model.put_keyphrases(vocabulary)
        model.add_counted(counted, lambda *_: progress(len(counted), None))
        return model

    def __len__(self) -> int:
        return int(np.count_nonzero(self.records.present.values))

    def put_keyphrases(self, keyphrases: Iterable[Keyphrase]) -> None:
        """Add keyphrases to the vocabulary, or replace those with the same handles."""
        keyphrases = list({each.handle: each for each in keyphrases}.values())
        if not keyphrases:
            return
        numbers = self.vocabulary.find([each.handle for each in keyphrases])
        # What a record counts for depends on its keyphrases' labels.
        rows = distinct(self.records.rows_with(numbers[numbers >= 0])[1])
        self._count_keyphraseness(rows, -1)
        self.vocabulary.put(keyphrases)
        self.version += 1
        self._count_keyphraseness(rows, 1)
        self._grow()

    def add(self, records: Iterable[Record]) -> None:
        """Learn from the records, in place of any with the same ids."""
        self.add_counted(count(record, self.language) for record in records)

    def remove(self, ids: Iterable[str]) -> None:
        """Forget the records, exactly."""
        self._measure_centroids([self._forget(list(ids))])

    def add_counted(self, records: Iterable[CountedRecord], progress: Progress = silent) -> None:
        records = iter(records)
        changed: list[Ints] = [np.zeros(0, np.intp)]
        while chunk := list({each.id: each for each in islice(records, _CHUNK)}.values()):
            changed.append(self._forget([record.id for record in chunk]))
            if chunk := [record for record in chunk if record.keyphrases]:
                changed.append(self.records.add(chunk, self._indexings(chunk)))
                self._count(changed[-1], 1)
            progress(len(self), None)
        self._measure_centroids(changed)

    @contextmanager
    def without(self, rows: Ints) -> Iterator[None]:
        """Leave these records out of every count until the block ends."""
        squares = self.centroids.squares.values.copy()
        self._count(rows, -1)
        self._measure_centroids([rows])
        try:
            yield
        finally:
            self._count(rows, 1)
            self.centroids.squares.values[:] = squares

    def _forget(self, ids: Sequence[str]) -> Ints:
        rows = self.records.rows_of(ids)
        self._count(rows, -1)
        return rows

    def _measure_centroids(self, changed_rows: list[Ints]) -> None:
        keyphrases = distinct(self.records.keyphrases.gather(np.concatenate(changed_rows))[1])
        self.centroids.measure(keyphrases, self.graph.uses.values[keyphrases])

    def _grow(self) -> None:
        for column in self.graph.uses, self.centroids.squares:
            column.extend(np.zeros(len(self.vocabulary) - len(column)))

    def _indexings(self, records: Sequence[CountedRecord]) -> list[Ints]:
        """Return each record's keyphrases by number, adding new ones to the vocabulary."""
        named = list(chain.from_iterable(record.keyphrases for record in records))
        handles, new = resolve(named, self.vocabulary, self.graph.uses.values)
        self.put_keyphrases(replace(each, listed=False) for each in new)
        numbers = self.vocabulary.follow_successors(self.vocabulary.number(handles))
        self._grow()
        ends = np.cumsum([len(record.keyphrases) for record in records])
        return [distinct(each) for each in np.split(numbers, ends[:-1])]

    def _count(self, rows: Ints, step: int) -> None:
        self.version += 1
        self.records.present.values[rows] = step > 0
        if len(rows):
            indexings = [self.records.keyphrases[row] for row in rows]
            self.graph.count(indexings, step)
            self.metadata.count_records([self.records.values[row] for row in rows], indexings, step)
        self._count_keyphraseness(rows, step)

    def _count_keyphraseness(self, rows: Ints, step: int) -> None:
        if len(rows):
            self.keyphraseness.count(
                np.concatenate([self.keyphraseness_keys(row) for row in rows]), step
            )

    def keyphraseness_keys(self, row: int) -> Ints:
        records, language = self.records, str(self.records.languages.values[row])
        stems, wordings = records.stems[row], records.wordings[row]
        return record_keys(stems, wordings, language, records.keyphrases[row], self.vocabulary)
