"""One record put to a model, with what the graph methods and the explanations need of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import numpy as np

from keyco.arrays import Entries, Floats, Ints, find
from keyco.graphs.edges import Cliques, Edges
from keyco.graphs.topics import Topics, find_topics, shared_sentences
from keyco.graphs.unified import UnifiedGraph, unify
from keyco.learning.batch import Batch
from keyco.learning.index.matches import Matches, longest
from keyco.learning.model import DomainModel
from keyco.records import Record
from keyco.suggestions import Span
from keyco.text.identification import record_language
from keyco.text.terms import checksums


class Query(Batch):
    """A batch of one. Its `model` is as it would be without the record that is left out.

    That is the record named by `leave_out`, or else one with this record's id and text.
    """

    def __init__(self, model: DomainModel, record: Record, leave_out: str | None = None) -> None:
        self.whole_model, self.record = model, record
        self.left_out: Ints = (
            model.records.find_same([record])[1]
            if leave_out is None
            else model.records.rows_of([leave_out])
        )
        """The row of that record, if there is one."""
        self._left_out_id = record.id if leave_out is None and len(self.left_out) else leave_out
        language = record_language(record, model.language)
        super().__init__(model.without(self.left_out), [record], language)

    def among_fitted(self, fitted: Entries) -> Ints:
        """The record that is left out counts as this one, whatever its text was then."""
        if self._left_out_id is None:
            return super().among_fitted(fitted)
        positions, found = find(fitted["identity"], checksums([self._left_out_id]))
        return np.where(found, positions, -1)

    @cached_property
    def topics(self) -> Topics:
        """Without a tagger, the candidates are the longest matches with the vocabulary."""
        analysis = self.analysis
        candidates = analysis.candidates if analysis.is_tagged else longest(self.matches.runs)
        return find_topics(analysis, candidates)

    @cached_property
    def links(self) -> tuple[Ints, Matches]:
        """The matches that are whole candidates, and those candidates."""
        candidates, runs = self.topics.candidates, self.matches.runs
        at_term = np.full(len(self.analysis.terms), -1)
        at_term[candidates.starts] = np.arange(len(candidates.starts))
        found = at_term[runs.starts]
        equal = np.append(candidates.lengths, 0)[found] == runs.lengths
        return found[equal], self.matches.where(equal)

    def spelled(self, candidate: int) -> int | None:
        """Return the keyphrase with the candidate's stems; of several, the most alike."""
        candidates, matches = self.links
        found = matches.where(candidates == candidate)
        if len(found.labels) < 2:
            return int(found.keyphrases[0]) if len(found.labels) else None
        identities = self.model.vocabulary.identities(found.keyphrases)
        differences = ~np.array([*found.exactness(self.analysis, self.labels).values()])
        return int(found.keyphrases[np.lexsort((identities, *differences[::-1]))[0]])

    def topics_at(self, spans: Iterable[Span]) -> list[int]:
        """Return the topics of the candidates that overlap the spans."""
        starts, ends, topics = self._candidate_spans
        found = (
            topics[bisect_right(ends, start) : bisect_left(starts, end)] for start, end in spans
        )
        return list(dict.fromkeys(chain.from_iterable(found)))

    @cached_property
    def _candidate_spans(self) -> tuple[list[int], list[int], list[int]]:
        spans = self.analysis.spans(self.topics.candidates)
        return [s for s, _ in spans], [e for _, e in spans], self.topics.of_candidate.tolist()

    def shared_records(self, keyphrases: Ints) -> Floats:
        """Return how many records each two of these keyphrases share."""
        shared: Floats = self.model.graph.among(keyphrases[None])[0].astype(float)
        return shared

    def unified_graph(self, keyphrases: Ints, edges: Edges | Cliques) -> UnifiedGraph:
        """Join the text's topics to these keyphrases, whose edges go by position among them."""
        candidates, matches = self.links
        topics, linked = self.topics.of_candidate[candidates], matches.keyphrases
        positions = np.full(len(self.model.vocabulary), -1)
        positions[keyphrases] = np.arange(len(keyphrases))
        present = positions[linked] >= 0
        topic_edges = shared_sentences(self.analysis, self.topics)
        links = topics[present], positions[linked[present]]
        return unify(len(self.topics), topic_edges, len(keyphrases), edges, links)
