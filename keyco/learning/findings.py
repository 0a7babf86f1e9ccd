"""What the model says about every keyphrase of the vocabulary, for one text."""

from functools import cached_property

import numpy as np

from keyco.arrays import Entries, Floats, Ints, distinct, find, grouped, maxima, sums
from keyco.learning.neighbours import nearest, search
from keyco.learning.query import Query
from keyco.learning.weights import count_features, stem_keys
from keyco.text.terms import lexicon


class Findings:
    """With `fitting`, the text helped to fix the weights, and is discounted from them too."""

    def __init__(self, query: Query, *, fitting: bool = False) -> None:
        self.query, self._size = query, len(query.model.vocabulary)
        analysis, self._weights = query.analysis, query.model.weights
        text = count_features(analysis.terms, analysis.title_terms)
        self._text, self._holders = text, self._weights.holders_of(text.keys)
        if fitting:
            self._holders = np.maximum(self._holders - 1, 1)
        self.search = search(query, text, self._holders)
        self.neighbours = nearest(query, self.search)
        self.parts = distinct(lexicon(analysis.language).parts(analysis.tokens))
        # Each keyphrase of each record that the search met, with the search's entry.
        self.met, met_keyphrases = query.model.records.keyphrases.gather(self.search.rows)
        self.met_keyphrases = met_keyphrases.astype(np.intp)

    def idf(self, words: Entries) -> Floats:
        """Return the idf of terms of the text, or of a label, which knows its `holders`."""
        at, in_text = find(self._text.keys, stem_keys(words["stem"]))
        holders = np.where(in_text, np.append(self._holders, 1).take(at), words["holders"])
        return self._weights.idf(np.maximum(holders, 1))

    @cached_property
    def regression(self) -> Floats:
        near = self.neighbours
        return sums(near.votes, near.coefficients.take(near.voters), self._size)

    @cached_property
    def profile(self) -> Floats:
        """The sum of the cosines of each keyphrase's records: a product with its centroid."""
        return sums(self.met_keyphrases, self.search.products.take(self.met), self._size)

    @cached_property
    def squared_norms(self) -> Floats:
        query = self.query
        return query.model.centroids.without(query.left_out, query.left_out_keyphrases)

    def centroid_cosines(self, keyphrases: Ints) -> Floats:
        """Return the text's cosine to each centroid, damped for a keyphrase with few records."""
        squares = self.squared_norms.take(keyphrases).astype(float)
        cosines: Floats = self.profile.take(keyphrases) / np.sqrt(squares + 0.5)
        return cosines

    @cached_property
    def association(self) -> Floats:
        """The mean, over the text's features, of the share of their records that carry it."""
        found = self.search
        weights = np.square(found.used["weight"], dtype=float) / (found.holders + 2)
        return sums(self.met_keyphrases, weights.take(found.features).take(self.met), self._size)

    @cached_property
    def coverage(self) -> tuple[Ints, Ints, Floats]:
        """The labels that share words with the text: they, their keyphrases, and how much."""
        vocabulary, terms = self.query.model.vocabulary, self.query.analysis.terms
        keys = np.concatenate([terms["stem"].astype(np.uint32), terms["prefix"]])
        in_title = np.tile(np.arange(len(terms)) < self.query.analysis.title_terms, 2)
        unique, key = grouped(np.concatenate([keys, self.parts]))
        counts = sums(key[: len(keys)], 1 + 2.0 * in_title, len(unique))
        strengths = np.where(counts > 0, 1 - 0.2 / np.maximum(counts, 1), 0.65)
        owners, entries = vocabulary.by_word.find(unique)
        shares = sums(entries["label"], entries["share"] * strengths.take(owners), 0)
        labels = (shares > 0.2).nonzero()[0]
        rows = vocabulary.labels.values.take(labels)
        labels, keyphrases = labels[rows["current"]], rows["keyphrase"][rows["current"]]
        return labels, vocabulary.standing_for(keyphrases), shares.take(labels)

    @cached_property
    def covered(self) -> Floats:
        """The share of its best-covered label that the text holds."""
        _, keyphrases, shares = self.coverage
        return maxima(keyphrases, shares, self._size)
