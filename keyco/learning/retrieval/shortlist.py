"""The keyphrases and phrases that the ranker gets to see for one record."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyco.arrays import Entries, Flags, Floats, Ints, expand_ranges, firsts
from keyco.learning.query import Query
from keyco.learning.retrieval.keyphrases import best_keyphrases
from keyco.learning.retrieval.phrases import best_phrases
from keyco.learning.retrieval.scores import RetrievalScores
from keyco.text.analysis import Runs
from keyco.text.terms import TERM

PHRASES = 35, 100
AT_ONCE = 16
"""How many records are best shortlisted together."""


class Occurrences(NamedTuple):
    """Where the text holds the items, item by item."""

    items: Ints
    runs: Runs


class ItemWords(NamedTuple):
    """The content words of the items, item by item. A keyphrase has its best-covered label's."""

    items: Ints
    terms: Entries


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Its items are the keyphrases, then the phrases."""

    query: Query
    retrieval: RetrievalScores
    keyphrases: Ints
    positions: Ints
    """Each keyphrase of the vocabulary's position here; `size` if it has none."""
    size: int
    occurrences: Occurrences
    words: ItemWords

    def padded(self, values: Floats | Ints | Flags) -> Floats:
        """Extend a value for each keyphrase with a zero for each phrase."""
        padded = np.zeros(self.size)
        padded[: len(values)] = values
        return padded

    @cached_property
    def uses(self) -> Floats:
        return self.padded(self.query.uses.take(self.keyphrases))

    @cached_property
    def counts(self) -> Ints:
        """How often the text holds each item."""
        return np.bincount(self.occurrences.items, minlength=self.size)

    @cached_property
    def lengths(self) -> Ints:
        """How many content words each item has."""
        return np.bincount(self.words.items, minlength=self.size)

    @cached_property
    def shared_records(self) -> Floats:
        """How many records each two keyphrases share: the domain graph among them."""
        return self.query.shared_records(self.keyphrases)

    def runs_of(self, item: int) -> Runs:
        first, after = self.occurrences.items.searchsorted([item, item + 1])
        return Runs(*(part[first:after] for part in self.occurrences.runs))


def make_shortlists(
    queries: Sequence[Query], *, fitting: bool = False, added: Sequence[Ints] = ()
) -> list[Shortlist]:
    """Take each step for all the queries in turn, which keeps its code in the processor's cache.

    `added` are further keyphrases for each query.
    """
    phrases = [_phrases(query) for query in queries]
    retrieval = [RetrievalScores(query, fitting=fitting) for query in queries]
    keyphrases = [best_keyphrases(each) for each in retrieval]
    for at, more in enumerate(added):
        if len(more):
            keyphrases[at] = np.append(keyphrases[at], more[~np.isin(more, keyphrases[at])])
    return list(map(_shortlist, retrieval, keyphrases, phrases))


def _shortlist(retrieval: RetrievalScores, keyphrases: Ints, found: tuple[Ints, Runs]) -> Shortlist:
    query, (phrases, phrase_runs) = retrieval.query, found
    size = len(keyphrases) + int(phrases.max(initial=-1)) + 1
    positions = np.full(len(query.model.vocabulary), size)
    positions[keyphrases] = np.arange(len(keyphrases))
    matched = _keyphrase_occurrences(query, positions, size)
    occurrences = Occurrences(
        np.concatenate([matched.items, len(keyphrases) + phrases]),
        Runs(*map(np.concatenate, zip(matched.runs, phrase_runs, strict=True))),
    )
    label_words = _label_words(retrieval, keyphrases, positions)
    segments, terms = expand_ranges(*phrase_runs.where(firsts(phrases)))
    phrase_terms = query.analysis.terms.take(terms)
    words = ItemWords(
        np.concatenate([label_words.items, len(keyphrases) + segments]),
        # Several times faster than `concatenate`, which copies field by field.
        np.frombuffer(label_words.terms.tobytes() + phrase_terms.tobytes(), TERM),
    )
    return Shortlist(query, retrieval, keyphrases, positions, size, occurrences, words)


def _phrases(query: Query) -> tuple[Ints, Runs]:
    """A phrase that spells a keyphrase is that keyphrase, even an excluded one."""
    labels = query.labels.forms(query.matches.labels)
    # Where indexers seldom coin a keyphrase, few phrases are ever chosen.
    count = 0 if query.model.closed else int(np.interp(query.novelty, [0.1, 0.7], PHRASES))
    return best_phrases(query.analysis, labels.stems, count)


def _keyphrase_occurrences(query: Query, positions: Ints, size: int) -> Occurrences:
    """Keep one occurrence for each keyphrase and place: the longest."""
    matches = query.matches
    items = positions.take(matches.keyphrases)
    places = items * len(query.analysis.terms) + matches.runs.starts
    order = np.lexsort((-matches.runs.lengths, places))
    order = order[firsts(places.take(order)) & (items.take(order) < size)]
    return Occurrences(items.take(order), matches.runs.where(order))


def _label_words(retrieval: RetrievalScores, keyphrases: Ints, positions: Ints) -> ItemWords:
    index = retrieval.query.labels
    chosen = np.append(index.preferred(keyphrases), -1)
    labels, covered, shares = retrieval.covered_labels
    items = np.minimum(positions.take(covered), len(keyphrases))
    forms = index.forms(labels)
    scores = (shares - 0.3 * forms.shortened).round(6)
    order = np.lexsort((forms.form, -scores, items))
    order = order[firsts(items.take(order))]
    chosen[items.take(order)] = labels.take(order)
    labelled = (chosen[:-1] >= 0).nonzero()[0]
    segments, terms = index.terms_of(chosen.take(labelled))
    return ItemWords(labelled.take(segments), terms)
