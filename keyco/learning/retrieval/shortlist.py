"""The keyphrases and phrases that the ranker gets to see for a batch's records."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyco.arrays import (
    Entries,
    Flags,
    Floats,
    Ints,
    expand_ranges,
    firsts,
    keyed,
    lasts,
    stable_order,
)
from keyco.learning.batch import Batch
from keyco.learning.index.idf import stem_keys
from keyco.learning.retrieval.keyphrases import best_keyphrases
from keyco.learning.retrieval.phrases import PosPenalties, best_phrases
from keyco.learning.retrieval.scores import RetrievalScores
from keyco.text.analysis import Runs
from keyco.text.terms import TERM

PHRASES = 35, 100


class Occurrences(NamedTuple):
    """Where the texts hold the items, item by item."""

    items: Ints
    runs: Runs


class ItemWords(NamedTuple):
    """The content words of the items, item by item. A keyphrase has its best-covered label's."""

    items: Ints
    terms: Entries


class Shortlist:
    """Its items are all the records' keyphrases, then all their phrases.

    With `fitting`, the texts are among those in the idf table. `added` are further keyphrases for
    each record.
    """

    def __init__(self, batch: Batch, *, fitting: bool = False, added: Sequence[Ints] = ()) -> None:
        self.batch, self.fitting = batch, fitting
        self.retrieval = retrieval = RetrievalScores(batch, fitting=fitting, added=added)
        self.hits = best_keyphrases(retrieval)
        self.keyphrases = retrieval.keyphrases.take(self.hits)
        self.pos_penalties = PosPenalties(batch.analysis)
        phrases, runs = _phrases(batch, self.pos_penalties(batch.analysis.windows))
        wordings = runs.where(firsts(phrases))
        phrase_records = batch.analysis.texts.take(wordings.starts)
        self.records = np.append(retrieval.records.take(self.hits), phrase_records)
        """Whose each item is."""
        self.size = len(self.records)
        self._items = np.full(len(retrieval) + 1, self.size)
        self._items[self.hits] = np.arange(len(self.hits))
        matched = self._keyphrase_occurrences()
        self.occurrences = Occurrences(
            np.append(matched.items, len(self.hits) + phrases),
            Runs(*map(np.append, matched.runs, runs)),
        )
        of_labels, of_phrases = self._label_words(), self._phrase_words(wordings)
        self.words = ItemWords(
            np.append(of_labels.items, of_phrases.items),
            # Several times faster than `append`, which copies field by field.
            np.frombuffer(of_labels.terms.tobytes() + of_phrases.terms.tobytes(), TERM),
        )

    def items_of(self, hits: Ints) -> Ints:
        """Return each hit's item; `size` for -1, and for one that is not shortlisted."""
        return self._items.take(hits)

    def padded(self, values: Floats | Ints | Flags) -> Floats:
        """Extend a value for each keyphrase with a zero for each phrase."""
        padded = np.zeros(self.size, np.float32)
        padded[: len(values)] = values
        return padded

    @cached_property
    def is_keyphrase(self) -> Flags:
        return np.arange(self.size) < len(self.keyphrases)

    @cached_property
    def uses(self) -> Floats:
        return self.padded(self.batch.model.uses.take(self.keyphrases))

    @cached_property
    def counts(self) -> Ints:
        """How often the text holds each item."""
        return np.bincount(self.occurrences.items, minlength=self.size)

    @cached_property
    def lengths(self) -> Ints:
        """How many content words each item has."""
        return np.bincount(self.words.items, minlength=self.size)

    @cached_property
    def word_records(self) -> Ints:
        return self.records.take(self.words.items)

    def runs_of(self, item: int) -> Runs:
        first, after = self.occurrences.items.searchsorted([item, item + 1])
        return Runs(*(part[first:after] for part in self.occurrences.runs))

    def _keyphrase_occurrences(self) -> Occurrences:
        """Keep one occurrence for each keyphrase and place: the longest, which comes last."""
        runs, items = self.batch.matches.runs, self.items_of(self.retrieval.finds.matches)
        order = stable_order(items)
        last = lasts(keyed(items, runs.starts).take(order))
        order = order[last & (items.take(order) < self.size)]
        return Occurrences(items.take(order), runs.where(order))

    def _label_words(self) -> ItemWords:
        index, covered = self.batch.labels, self.retrieval.covered
        chosen = index.preferred(self.keyphrases)
        items = self.items_of(self.retrieval.finds.coverage)
        listed = (items < self.size).nonzero()[0]
        items, labels = items.take(listed), covered.labels.take(listed)
        forms = index.forms(labels)
        losses = (2 - covered.shares.take(listed) + 0.3 * forms.shortened) * 1e6
        order = forms.form.argsort()
        order = order.take(stable_order((items << 24 | losses.round().astype(np.intp)).take(order)))
        order = order[firsts(items.take(order))]
        chosen[items.take(order)] = labels.take(order)
        labelled = (chosen >= 0).nonzero()[0]
        segments, terms = index.terms_of(chosen.take(labelled))
        return ItemWords(labelled.take(segments), terms)

    def _phrase_words(self, wordings: Runs) -> ItemWords:
        segments, positions = expand_ranges(*wordings)
        terms = self.batch.analysis.terms.take(positions)
        terms["df"] = self.batch.model.idf_table.document_frequencies(stem_keys(terms["stem"]))
        return ItemWords(len(self.keyphrases) + segments, terms)


def _phrases(batch: Batch, penalties: Ints) -> tuple[Ints, Runs]:
    """A phrase that spells a keyphrase is that keyphrase, even an excluded one."""
    known = keyed(batch.match_records, batch.labels.forms(batch.matches.labels).stems)
    # Where indexers seldom coin a keyphrase, few phrases are ever chosen.
    count = 0 if batch.model.closed else int(np.interp(batch.model.novelty, [0.1, 0.7], PHRASES))
    return best_phrases(batch.analysis, penalties, known, count)
