"""Records of one language put to a model, and where their texts hold its keyphrases."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from keyco.arrays import Entries, Flags, Floats, Ints, expand_ranges, find, join, offsets
from keyco.learning.index.keyphraseness import Usage, read_counts
from keyco.learning.index.labels import LabelIndex
from keyco.learning.index.matches import Matches, find_matches
from keyco.learning.index.wordings import chosen_hashes, wording_hashes, wordings_of
from keyco.learning.model import DomainModel
from keyco.records import Record
from keyco.suggestions import Span
from keyco.text.analysis import Analysis, Runs, analyse
from keyco.text.terms import checksums, pair_hashes

BATCH_SIZE = 36
"""With more records, a batch's arrays would not fit in the processor's cache."""
_PASSES, _LEAST_RATE = 5, 0.05


class Batch:
    """Each part is worked out for all the records at once, when a method first needs it.

    A record is known by its position in `records`, and gets what it would get alone.
    """

    def __init__(self, model: DomainModel, records: Sequence[Record], language: str) -> None:
        self.model, self.records, self.language = model, records, language
        self.indexed = len(model)
        """How many indexed records count."""

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(self.records, self.language)

    @cached_property
    def labels(self) -> LabelIndex:
        """The labels that a text in this language is matched against."""
        return self.model.vocabulary.labels(self.language)

    def among_fitted(self, fitted: Entries) -> Ints:
        """Return each record's position among those that something was fitted on, or else -1."""
        ids = checksums(record.id for record in self.records)
        positions, found = find(fitted["identity"], ids)
        digests = checksums(self.records[at].digest for at in found.nonzero()[0].tolist())
        found[found] = fitted["digest"][positions[found]] == digests
        return np.where(found, positions, -1)

    @cached_property
    def matches(self) -> Matches:
        """Where a text has the stems of a label, even of one that may not be suggested."""
        matches = find_matches(self.analysis, self.labels)
        return matches.where(self.model.exists(matches.keyphrases))

    @cached_property
    def match_records(self) -> Ints:
        return self.analysis.texts.take(self.matches.runs.starts)

    @cached_property
    def exactness(self) -> dict[str, Flags]:
        return self.matches.exactness(self.analysis, self.labels)

    @cached_property
    def wording_counts(self) -> tuple[Floats, Floats]:
        """How many records word each match so, and how many of those carry its keyphrase.

        Both have shape (2, matches): the wording alone, then with the stop words before it.
        Several words are in at most as many records as their rarest pair.
        """
        terms = self.analysis.terms
        stems = self.analysis.stems
        starts, lengths = self.matches.runs
        pairs = pair_hashes(stems[:-1], stems[1:])
        words = wording_hashes(stems.take(starts), wordings_of(terms.take(starts)))
        wordings = np.where(lengths == 1, words, pairs.take(starts))
        identities = self.model.vocabulary.identities(self.matches.keyphrases)
        pair_counts = np.maximum(lengths - 1, 1)
        asked = [words.ravel(), chosen_hashes(identities, wordings).ravel()]
        asked.append(pairs.take(expand_ranges(starts, pair_counts)[1]))
        counts = read_counts(self.model.keyphraseness, np.concatenate(asked))
        of_words = counts[Usage.WORDING, : words.size].reshape(2, -1)
        together = counts[Usage.WORDING_CHOSEN, words.size : 2 * words.size].reshape(2, -1)
        rarest = np.minimum.reduceat(counts[Usage.IN_TEXT, 2 * words.size :], offsets(pair_counts))
        return np.where(lengths == 1, of_words, rarest), together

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

    def spans_of(self, keyphrase: int, record: int = 0) -> tuple[Span, ...]:
        """Return where a text holds a keyphrase. Of two labels at one place, the longer counts."""
        return tuple(self._held_spans.get((record, keyphrase), {}).items())

    def phrase(self, runs: Runs, record: int = 0) -> tuple[str, tuple[Span, ...]]:
        """Return how the first of these runs is written, and where they all stand in the text."""
        spans, first = self.analysis.spans(runs), self.analysis.text_starts[record]
        own = sorted((start - first, end - first) for start, end in spans)
        return self.analysis.label(spans[0]), tuple(own)

    def repeated(self, ranked: Ints, record: int = 0) -> Flags:
        """Mark each keyphrase that rests only on words which are a better one's label or synonym.

        One of the two must have them as its label, and the other as a synonym. Two that an indexer
        has given to one record are not the same finding.
        """
        repeated = np.zeros(len(ranked), np.bool_)
        for pair in self._synonymous[record]:
            ranks = ((ranked == pair[0]) | (ranked == pair[1])).nonzero()[0]
            if len(ranks) == 2:
                better, worse = (set(self.spans_of(k, record)) for k in ranked[ranks].tolist())
                repeated[ranks[1]] |= worse <= better
        return repeated

    @cached_property
    def _held_spans(self) -> dict[tuple[int, int], dict[int, int]]:
        """The end of each span by its start, for each record and keyphrase."""
        ends: dict[tuple[int, int], dict[int, int]] = {}
        matches, records = self.matches.where(self.held), self.match_records[self.held].tolist()
        found = zip(records, matches.keyphrases.tolist(), strict=True)
        for key, (start, end) in zip(found, self.analysis.spans(matches.runs), strict=True):
            first = self.analysis.text_starts[key[0]]
            ends.setdefault(key, {})[start - first] = end - first
        return ends

    @cached_property
    def _synonymous(self) -> list[set[tuple[int, int]]]:
        """Each record's pairs of keyphrases that `repeated` has to look at."""
        found: list[set[tuple[int, int]]] = [set() for _ in self.records]
        matches, records = self.matches.where(self.held), self.match_records[self.held]
        by_synonym = self.labels.forms(matches.labels).synonym
        places = matches.runs.starts * len(self.analysis.terms) + matches.runs.lengths
        synonyms, labels = by_synonym.nonzero()[0], (~by_synonym).nonzero()[0]
        synonym, label = join(places.take(labels), places.take(synonyms))
        if len(label):
            pairs = matches.keyphrases.take([synonyms.take(synonym), labels.take(label)]).T
            apart = ~self.model.graph.among(pairs).any(axis=(1, 2))
            for record, (a, b) in zip(records[labels[label]][apart], pairs[apart], strict=True):
                found[record].add((a, b))
        return found
