"""Retrieval scores: cheap scores of every keyphrase of the vocabulary, for one text."""

from functools import cached_property

import numpy as np

from keyco.arrays import Entries, Floats, Ints, distinct, find, grouped, maxima, sums
from keyco.learning.index.idf import count_ngrams, stem_keys
from keyco.learning.query import Query
from keyco.learning.retrieval.descriptions import read_descriptions
from keyco.learning.retrieval.metadata import SharedMetadata
from keyco.learning.retrieval.neighbours import nearest, search
from keyco.text.terms import lexicon

_MIN_COVERAGE = 0.2


class RetrievalScores:
    """Each score has shape (vocabulary,).

    With `fitting`, the text is one of those in the idf table, and is taken out of its counts.
    """

    def __init__(self, query: Query, *, fitting: bool = False) -> None:
        self.query, self._size = query, len(query.model.vocabulary)
        analysis, self._idf_table = query.analysis, query.model.idf_table
        text = count_ngrams(analysis.terms, analysis.title_terms)
        self._text, self._df = text, self._idf_table.document_frequencies(text.keys)
        if fitting:
            self._df = np.maximum(self._df - 1, 1)
        self.postings = search(query, text, self._df)
        self.neighbours = nearest(query, self.postings)
        self.parts = distinct(lexicon(analysis.language).parts(analysis.tokens))
        self.metadata, self.descriptions = SharedMetadata(query), read_descriptions(query)
        # Each posting votes for each keyphrase of its record.
        self.vote_postings, keyphrases = query.model.records.keyphrases.gather(self.postings.rows)
        self.vote_keyphrases = keyphrases.astype(np.intp)

    def idf(self, words: Entries) -> Floats:
        """Return the idf of terms of the text, or of a label, which carry their own `df`."""
        at, in_text = find(self._text.keys, stem_keys(words["stem"]))
        df = np.where(in_text, np.append(self._df, 1).take(at), words["df"])
        return self._idf_table.idf(np.maximum(df, 1))

    @cached_property
    def regression(self) -> Floats:
        """The sum of the ridge coefficients of the neighbours that carry each keyphrase."""
        near = self.neighbours
        return sums(near.votes, near.coefficients.take(near.voters), self._size)

    @cached_property
    def classified(self) -> Floats:
        """What the classifier of each keyphrase predicts, if it has one."""
        return sums(*self.query.classified, self._size)

    @cached_property
    def centroid_products(self) -> Floats:
        """text · centroid, which is the sum of the text's cosines to the keyphrase's records."""
        products = self.postings.products.take(self.vote_postings)
        return sums(self.vote_keyphrases, products, self._size)

    @cached_property
    def squared_norms(self) -> Floats:
        """|centroid|²."""
        query = self.query
        return query.model.centroids.without(query.left_out, query.left_out_keyphrases)

    def centroid_cosines(self, keyphrases: Ints) -> Floats:
        """Return text · centroid / √(|centroid|² + 0.5), which damps those with few records."""
        squares = self.squared_norms.take(keyphrases).astype(float)
        cosines: Floats = self.centroid_products.take(keyphrases) / np.sqrt(squares + 0.5)
        return cosines

    @cached_property
    def association(self) -> Floats:
        """Σ w(g)²·n(g, k) / (n(g) + 2) over the text's n-grams g, where n counts records."""
        postings = self.postings
        weights = np.square(postings.used["weight"], dtype=float) / (postings.df + 2)
        votes = weights.take(postings.ngrams).take(self.vote_postings)
        return sums(self.vote_keyphrases, votes, self._size)

    @cached_property
    def covered_labels(self) -> tuple[Ints, Ints, Floats]:
        """The labels that share words with the text, their keyphrases, and their coverage.

        A word counts 1 − 0.2 / its frequency, in which the title counts three times; or 0.65, if
        the text only has it inside a compound. A label counts for nothing without its numeral or
        its acronym, since those are what tell it from its neighbours.
        """
        index, terms = self.query.labels, self.query.analysis.terms
        keys = np.concatenate([terms["stem"].astype(np.uint32), terms["prefix"]])
        in_title = np.tile(np.arange(len(terms)) < self.query.analysis.title_terms, 2)
        unique, key = grouped(np.concatenate([keys, self.parts]))
        counts = sums(key[: len(keys)], 1 + 2.0 * in_title, len(unique))
        strengths = np.where(counts > 0, 1 - 0.2 / np.maximum(counts, 1), 0.65)
        labels, keyphrases, coverage = index.covered(unique, strengths, _MIN_COVERAGE)
        forms = index.forms(labels)
        kept = (forms.numeral == 0) | find(unique, forms.numeral)[1]
        abbreviated = forms.has_acronym.nonzero()[0]
        segments, words = index.terms_of(labels.take(abbreviated))
        written = np.sort(terms["stem"][self.query.analysis.acronyms])
        kept[abbreviated[segments[words["acronym"] & ~find(written, words["stem"])[1]]]] = False
        return labels[kept], keyphrases[kept], coverage[kept]

    @cached_property
    def coverage(self) -> Floats:
        """The coverage of each keyphrase's best-covered label."""
        _, keyphrases, shares = self.covered_labels
        return maxima(keyphrases, shares, self._size)
