"""TextRank: Mihalcea and Tarau, Bringing Order into Texts, 2004.

Nouns and adjectives are linked where they are adjacent. The best third of them are the keywords,
and keywords that stand side by side in the text form one phrase.
"""

import math
from collections.abc import Iterator

import numpy as np

from keyco.arrays import distinct
from keyco.graphs.edges import Edges
from keyco.graphs.pagerank import pagerank
from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.words import WordSequence
from keyco.suggestions import Suggestion
from keyco.text.analysis import MAX_CANDIDATE_TOKENS


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    words = WordSequence.of(query.analysis)
    scores = pagerank(word_graph(words), words.distinct)[words.stems]
    keywords = words.best(scores, math.ceil(words.distinct / 3))
    phrases = words.join(keywords, MAX_CANDIDATE_TOKENS)
    return words.suggest(query, phrases, phrases.total(scores))


def word_graph(words: WordSequence) -> Edges:
    """Undirected and unweighted, with a window of two."""
    seconds = words.follows.nonzero()[0]
    a, b, size = words.stems[seconds - 1], words.stems[seconds], max(1, words.distinct)
    pairs = distinct(np.concatenate([(a * size + b)[a != b], (b * size + a)[a != b]]))
    return Edges(*np.divmod(pairs, size), np.ones(len(pairs)))
