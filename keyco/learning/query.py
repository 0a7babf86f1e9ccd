"""One record put to a model. Each part is worked out when a method first needs it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import numpy as np

from keyco.arrays import Flags, Floats, Ints, expand_ranges, find, offsets
from keyco.graphs.domain import Snapshot
from keyco.graphs.edges import Edges
from keyco.graphs.topics import Topics, find_topics, shared_sentences
from keyco.graphs.unified import UnifiedGraph, unify
from keyco.learning.index.keyphraseness import Usage, read_counts
from keyco.learning.index.labels import LabelIndex
from keyco.learning.index.matches import Matches, find_matches, longest
from keyco.learning.index.wordings import chosen_hashes, wording_hashes, wordings_of
from keyco.learning.model import DomainModel
from keyco.records import Record
from keyco.suggestions import Span
from keyco.tables import CountTable, Postings
from keyco.text.analysis import Analysis, analyse
from keyco.text.identification import record_language
from keyco.text.terms import checksum, checksums, pair_hashes

_PASSES, _LEAST_RATE = 5, 0.05


class Query:
    """The model's counts, as they are without the record that is left out.

    That is the record named by `leave_out`, or else one with this record's id and text.
    """

    def __init__(self, model: DomainModel, record: Record, leave_out: str | None = None) -> None:
        self.model, self.record, self._leave_out = model, record, leave_out
        self.language = record_language(record, model.language)
        rows = model.records.rows_of([record.id if leave_out is None else leave_out])
        if leave_out is None and len(rows):
            rows = rows[model.records.digests.values[rows] == checksum(record.digest)]
        self.left_out: Ints = rows
        """The row of that record, if there is one."""
        self.left_out_keyphrases: Ints = (
            model.records.keyphrases[rows[0]] if len(rows) else np.zeros(0, np.int32)
        )

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(self.record, self.language)

    @cached_property
    def labels(self) -> LabelIndex:
        """The labels that a text in the record's language is matched against."""
        return self.model.vocabulary.labels(self.language)

    @cached_property
    def classified(self) -> tuple[Ints, Floats]:
        """The keyphrases that have a classifier, and what each predicts."""
        classifiers = self.model.classifiers
        if not len(classifiers.handles):
            return np.zeros(0, np.intp), np.zeros(0)
        record_id = self.record.id if self._leave_out is None else self._leave_out
        [position], [is_fitted] = find(classifiers.fitted["identity"], checksums([record_id]))
        same_text = classifiers.fitted["digest"][position] == checksum(self.record.digest)
        is_own = is_fitted and (same_text or self._leave_out is not None or len(self.left_out))
        text = self.analysis.terms["stem"].astype(np.uint32), self.analysis.title_terms
        predicted = classifiers.predict(*text, without=position if is_own else None)
        columns, keyphrases = self.model.vocabulary.find_checksums(classifiers.handles)
        return keyphrases, predicted.take(columns)

    @cached_property
    def records(self) -> int:
        """How many indexed records count."""
        return len(self.model) - len(self.left_out)

    @cached_property
    def uses(self) -> Ints:
        """How many of them carry each keyphrase."""
        uses = self.model.graph.uses.values
        if len(self.left_out):
            uses = uses.copy()
            uses[self.left_out_keyphrases] -= 1
        return uses

    @cached_property
    def novelty(self) -> float:
        """The smoothed Good-Turing estimate of the share of a record's keyphrases that are new."""
        return float((np.count_nonzero(self.uses == 1) + 10) / (self.uses.sum() + 10))

    def exists(self, keyphrases: Ints | int) -> Flags:
        """Mark the keyphrases that are listed, or that a record carries."""
        exists: Flags = self.model.vocabulary.is_listed(keyphrases) | (self.uses[keyphrases] > 0)
        return exists

    def suggestible(self, keyphrases: Ints | int) -> Flags:
        allowed = self.model.vocabulary.is_allowed(keyphrases, closed=self.model.closed)
        if self.model.thesauri_only:
            allowed = allowed & self.model.vocabulary.in_thesaurus(keyphrases)
        return self.exists(keyphrases) & allowed

    def keyphraseness(self, hashes: Ints) -> Ints:
        """Return the counts of these words, bigrams or keyphrases; shape (usages, hashes)."""
        counts = read_counts(self.model.keyphraseness, hashes)
        return (
            counts - read_counts(self._own_keyphraseness, hashes) if len(self.left_out) else counts
        )

    @cached_property
    def _own_keyphraseness(self) -> CountTable:
        own = CountTable(np.uint32)
        own.count(self.model.keyphraseness_keys(self.left_out[0]))
        return own

    @cached_property
    def matches(self) -> Matches:
        """Where the text has the stems of a label, even of one that may not be suggested."""
        matches = find_matches(self.analysis, self.labels)
        return matches.where(self.exists(matches.keyphrases))

    @cached_property
    def exactness(self) -> dict[str, Flags]:
        return self.matches.exactness(self.analysis, self.labels)

    @cached_property
    def wording_counts(self) -> tuple[Ints, Ints]:
        """How many records word each match so, and how many of those carry its keyphrase.

        Both have shape (2, matches): the wording alone, then with the stop words before it.
        Several words are in at most as many records as their rarest pair.
        """
        terms, (starts, lengths) = self.analysis.terms, self.matches.runs
        stems = terms["stem"].astype(np.uint32)
        pairs = pair_hashes(stems, np.roll(stems, -1))
        words = wording_hashes(stems.take(starts), wordings_of(terms.take(starts)))
        wordings = np.where(lengths == 1, words, pairs.take(starts))
        identities = self.model.vocabulary.identities(self.matches.keyphrases)
        pair_counts = np.maximum(lengths - 1, 1)
        asked = [words.ravel(), chosen_hashes(identities, wordings).ravel()]
        asked.append(pairs.take(expand_ranges(starts, pair_counts)[1]))
        counts = self.keyphraseness(np.concatenate(asked))
        of_words, together, of_pairs = np.split(counts, [words.size, 2 * words.size], axis=1)
        rarest = np.minimum.reduceat(of_pairs[Usage.IN_TEXT], offsets(pair_counts))
        texts = np.where(lengths == 1, of_words[Usage.WORDING].reshape(2, -1), rarest)
        return texts, together[Usage.WORDING_CHOSEN].reshape(2, -1)

    @cached_property
    def held(self) -> Flags:
        """Mark the matches where the text *holds* the keyphrase, as an indexer would say.

        The words are the label's or inflections of them, they are whole, and indexers do not keep
        passing that wording over.
        """
        texts, chosen = self.wording_counts
        passed_over = ((texts - chosen >= _PASSES) & (chosen < _LEAST_RATE * texts)).any(axis=0)
        exact = self.exactness
        held: Flags = exact["inflection"] & exact["whole_words"] & exact["not_a_verb"]
        return held & ~passed_over

    @cached_property
    def topics(self) -> Topics:
        """Without a tagger, the candidates are the longest matches with the vocabulary."""
        analysis = self.analysis
        candidates = analysis.candidates if analysis.is_tagged else longest(self.matches.runs)
        return find_topics(analysis, candidates)

    @cached_property
    def keyphrase_spans(self) -> dict[int, tuple[Span, ...]]:
        """Where the text holds each keyphrase. Of two labels at one place, the longer counts."""
        ends: defaultdict[int, dict[int, int]] = defaultdict(dict)
        matches = self.matches.where(self.held)
        spans = self.analysis.spans(matches.runs)
        for keyphrase, (start, end) in zip(matches.keyphrases.tolist(), spans, strict=True):
            ends[keyphrase][start] = end
        return {keyphrase: tuple(found.items()) for keyphrase, found in ends.items()}

    def repeated(self, ranked: Ints) -> Flags:
        """Mark each keyphrase that rests only on words which are a better one's label or synonym.

        One of the two must have them as its label, and the other as a synonym. Two that an indexer
        has given to one record are not the same finding.
        """
        repeated, matches = np.zeros(len(ranked), np.bool_), self.matches.where(self.held)
        by_synonym = self.labels.forms(matches.labels).synonym
        places = matches.runs.starts * len(self.analysis.terms) + matches.runs.lengths
        synonyms, labels = matches.keyphrases[by_synonym], matches.keyphrases[~by_synonym]
        by_place = Postings(places.dtype, np.intp)
        by_place.add(places[~by_synonym], labels)
        segments, others = by_place.find(places[by_synonym])
        for pair in set(zip(synonyms.take(segments).tolist(), others.tolist(), strict=True)):
            ranks = np.isin(ranked, pair).nonzero()[0]
            if len(ranks) == 2 and not self.shared_records(ranked[ranks]).any():
                better, worse = (set(self.keyphrase_spans[each]) for each in ranked[ranks].tolist())
                repeated[ranks[1]] |= worse <= better
        return repeated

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
        return self.model.graph.among(keyphrases, self.left_out_keyphrases)

    @cached_property
    def domain_graph(self) -> Snapshot:
        """The whole of it: every keyphrase that exists."""
        numbers = np.arange(len(self.model.vocabulary))
        return self.model.graph.snapshot(numbers[self.exists(numbers)], self.left_out_keyphrases)

    def unified_graph(self, keyphrases: Ints, edges: Edges) -> UnifiedGraph:
        """Join the text's topics to these keyphrases, whose edges go by position among them."""
        candidates, matches = self.links
        topics, linked = self.topics.of_candidate[candidates], matches.keyphrases
        positions = np.full(len(self.model.vocabulary), -1)
        positions[keyphrases] = np.arange(len(keyphrases))
        present = positions[linked] >= 0
        topic_edges = shared_sentences(self.analysis, self.topics)
        links = topics[present], positions[linked[present]]
        return unify(len(self.topics), topic_edges, len(keyphrases), edges, links)
