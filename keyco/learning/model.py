"""A domain's model: a pure function of its training, its vocabulary and its indexed records."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from keyco.arrays import Flags, Ints, distinct, keyed, segment_ids
from keyco.graphs.coranking import Lambdas
from keyco.graphs.domain import DomainGraph
from keyco.graphs.edges import Cliques
from keyco.keyphrases import Keyphrase
from keyco.learning.embeddings import Semantics
from keyco.learning.index.centroids import Centroids
from keyco.learning.index.classifiers import Classifiers
from keyco.learning.index.factors import LatentFactors
from keyco.learning.index.idf import IdfTable
from keyco.learning.index.keyphraseness import keyphraseness_keys
from keyco.learning.index.metadata import MetadataCounts, RecordValues, metadata_keys
from keyco.learning.index.records import CountedRecords, RecordIndex, count
from keyco.learning.index.spellings import resolve
from keyco.learning.index.vocabulary import VocabularyIndex
from keyco.learning.ranker.network import Ranker, bundled_ranker
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.sorted_tables import CountTable
from keyco.tables import ArrayState
from keyco.text.terms import lexicon

_CHUNK = 20_000
_USES_AT_ONCE = 100_000


class WholeGraph(NamedTuple):
    """The domain graph. Its edges and connected components go by position among `keyphrases`."""

    keyphrases: Ints
    edges: Cliques
    components: Ints


class DomainModel(ArrayState):
    """Suggesting only reads it. Whoever shares it between threads locks it while it changes."""

    STATE = (
        *("idf_table", "classifiers", "factors", "ranker"),
        *("vocabulary", "records", "graph", "keyphraseness", "metadata", "centroids"),
    )

    def __init__(
        self,
        language: str,
        idf_table: IdfTable | None = None,
        ranker: Ranker | None = None,
        classifiers: Classifiers | None = None,
        factors: LatentFactors | None = None,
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
        self.factors = factors or LatentFactors()
        self.ranker = ranker or bundled_ranker()
        self.vocabulary = VocabularyIndex(language, self.idf_table)
        self.records = RecordIndex(self.idf_table)
        self.graph = DomainGraph()
        self.keyphraseness = CountTable(np.uint32)
        self.metadata = MetadataCounts()
        self.centroids = Centroids()
        self._whole_graph: WholeGraph | None = None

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
        counted, total = [], 0
        for some in count((record for record in records if record.keyphrases), language):
            counted.append(some)
            progress(total := total + len(some.ids), None)
        model = cls(language, IdfTable((each.ngrams for each in counted), total))
        model.put_keyphrases(vocabulary)
        # Each is let go as soon as the model has it.
        counted.reverse()
        model._add_counted(
            (counted.pop() for _ in range(len(counted))), lambda *_: progress(total, None)
        )
        return model

    def __len__(self) -> int:
        return int(np.count_nonzero(self.records.present.values))

    @property
    def uses(self) -> Ints:
        """How many records carry each keyphrase."""
        return self.graph.uses.values

    @property
    def novelty(self) -> float:
        """The smoothed Good-Turing estimate of the share of a record's keyphrases that are new."""
        return float((np.count_nonzero(self.uses == 1) + 10) / (self.uses.sum() + 10))

    def exists(self, keyphrases: Ints | int) -> Flags:
        """Mark the keyphrases that are listed, or that a record carries."""
        exists: Flags = self.vocabulary.is_listed(keyphrases) | (self.uses[keyphrases] > 0)
        return exists

    def suggestible(self, keyphrases: Ints | int) -> Flags:
        allowed = self.vocabulary.is_allowed(keyphrases, closed=self.closed)
        if self.thesauri_only:
            allowed = allowed & self.vocabulary.in_thesaurus(keyphrases)
        return self.exists(keyphrases) & allowed

    def whole_graph(self) -> WholeGraph:
        """Return the graph of every keyphrase that exists, in which each record is a clique."""
        if self._whole_graph is None:
            exists = self.exists(np.arange(len(self.vocabulary)))
            records, used = self.records.keyphrases.gather(self.records.present.values.nonzero()[0])
            edges = Cliques(records, (exists.cumsum() - 1).take(used), int(exists.sum()))
            self._whole_graph = WholeGraph(exists.nonzero()[0], edges, edges.components())
        return self._whole_graph

    def without(self, rows: Ints) -> Self:
        """Return the model as it would be without these records.

        It shares this one's large arrays: only read it, and only until this one changes.
        """
        if not len(rows):
            return self
        model = copy(self)
        model.records, model._whole_graph = self.records.without(rows), None
        model.graph = self.graph.without(*self._uses_of(rows))
        model.metadata = self.metadata.without(self._metadata_keys(rows))
        model.keyphraseness = self.keyphraseness.without(self._keyphraseness_keys(rows))
        model.centroids = self.centroids.copy()
        model.centroids.measure(model.records, rows)
        return model

    def put_keyphrases(self, keyphrases: Iterable[Keyphrase]) -> None:
        """Add keyphrases to the vocabulary, or replace those with the same handles."""
        keyphrases = list({each.handle: each for each in keyphrases}.values())
        if not keyphrases:
            return
        # What a record counts for depends on its keyphrases' labels.
        rows = distinct(self.records.rows_with(self.vocabulary.relabelled(keyphrases))[1])
        self.keyphraseness.count(self._keyphraseness_keys(rows), -1)
        self.vocabulary.put(keyphrases)
        self.keyphraseness.count(self._keyphraseness_keys(rows), 1)
        self._note_change()

    def add(self, records: Iterable[Record]) -> None:
        """Learn from the records, in place of any with the same ids."""
        self._add_counted(count(records, self.language))

    def remove(self, ids: Iterable[str]) -> None:
        """Forget the records, exactly."""
        rows = self.records.rows_of(ids)
        self._count(rows, -1)
        self.centroids.measure(self.records, rows)

    def _add_counted(self, counted: Iterable[CountedRecords], progress: Progress = silent) -> None:
        remaining = iter(counted)
        changed: list[Ints] = [np.zeros(0, np.intp)]
        while chunk := _next_chunk(remaining):
            ids = [each for records in chunk for each in records.ids]
            replaced = self.records.rows_of(ids)
            self._count(replaced, -1)
            rows = self.records.add(chunk, *self._indexings(chunk))
            rows = rows.take(list({each: at for at, each in enumerate(ids)}.values()))
            rows = rows[self.records.keyphrases.lengths(rows) > 0]
            self._count(rows, 1)
            changed += [replaced, rows]
            progress(len(self), None)
        self.centroids.measure(self.records, np.concatenate(changed))

    def _indexings(self, counted: Sequence[CountedRecords]) -> tuple[Ints, Ints]:
        """Return the records' keyphrases by number, and how many each has.

        New ones are added to the vocabulary.
        """
        indexings = [each for records in counted for each in records.keyphrases]
        handles, new = resolve(list(chain.from_iterable(indexings)), self.vocabulary, self.uses)
        self.put_keyphrases(replace(each, listed=False) for each in new)
        numbers = self.vocabulary.follow_successors(self.vocabulary.number(handles))
        self._note_change()
        uses = distinct(keyed(segment_ids(np.array([len(each) for each in indexings])), numbers))
        return uses.astype(np.int32), np.bincount(uses >> 32, minlength=len(indexings))

    def _count(self, rows: Ints, step: int) -> None:
        if not len(rows):
            return
        self._note_change()
        self.records.present.values[rows] = step > 0
        parts = -(-int(self.records.keyphrases.lengths(rows).sum()) // _USES_AT_ONCE)
        for some in np.array_split(rows, parts):
            self.graph.count(*self._uses_of(some), step)
            self.metadata.count(self._metadata_keys(some), step)
            self.keyphraseness.count(self._keyphraseness_keys(some), step)

    def _note_change(self) -> None:
        self.version, self._whole_graph = self.version + 1, None
        self.graph.uses.extend(np.zeros(len(self.vocabulary) - len(self.uses)))
        self.centroids.grow(len(self.vocabulary))

    def _uses_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the row and the keyphrase of each use."""
        segments, keyphrases = self.records.keyphrases.gather(rows)
        return rows.take(segments), keyphrases

    def _metadata_keys(self, rows: Ints) -> Ints:
        values = RecordValues(*self.records.values.gather(rows))
        return metadata_keys(values, *self.records.keyphrases.gather(rows))

    def _keyphraseness_keys(self, rows: Ints) -> Ints:
        return keyphraseness_keys(self.records, rows, self.vocabulary)


def _next_chunk(counted: Iterable[CountedRecords]) -> list[CountedRecords]:
    chunk, size = [], 0
    for records in counted:
        chunk.append(records)
        if (size := size + len(records.ids)) >= _CHUNK:
            break
    return chunk
