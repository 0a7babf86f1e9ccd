"""Shortest paths through the unified graph, from a text's topics to some keyphrases."""

import numpy as np

from keyco.arrays import Ints, distinct
from keyco.graphs.coranking import corank
from keyco.graphs.edges import Edges
from keyco.learning.query import Query
from keyco.methods.wording import topic_suggestion


class Paths:
    """The graph of the text and those keyphrases, which go by their position in `numbers`.

    A keyphrase is linked to each topic whose candidates hold it, whole or as a part.
    """

    def __init__(self, query: Query, keyphrases: Ints) -> None:
        self._query = query
        numbers = distinct(keyphrases)
        numbers = numbers[query.model.vocabulary.identities(numbers).argsort()]
        self.numbers: list[int] = numbers.tolist()
        self.shared_records = query.shared_records(numbers)
        self.graph = query.unified_graph(numbers, Edges.of_matrix(self.shared_records))
        scores = corank(self.graph, query.model.lambdas).round(12)
        self.topic_scores, self.keyphrase_scores = np.split(scores, [len(query.topics)])
        self.anchors = [self._anchor(number) for number in self.numbers]
        """The topic from which a path best enters each keyphrase that the text holds."""
        anchored = zip(self.anchors, self.numbers, strict=True)
        self._entry_scores = np.sqrt(
            [0 if t is None else self._anchor_score(t, k) for t, k in anchored]
        )
        self._strengths = self.shared_records**2 / (query.model.uses[numbers][:, None] + 1)

    def to(self, target: int) -> list[int]:
        """Return the keyphrases on the strongest shortest way from the text, the target last."""
        reached = self._entry_scores.copy()
        previous = np.full(len(reached), -1)
        while not reached[target]:
            extended = reached[:, None] * self._strengths * (reached == 0)
            if not extended.any():
                return []
            previous = np.where(extended.any(axis=0), extended.argmax(axis=0), previous)
            reached += extended.max(axis=0)
        path = [target]
        while previous[path[0]] >= 0:
            path.insert(0, int(previous[path[0]]))
        return path

    def _anchor(self, number: int) -> int | None:
        topics = self._query.topics_at(self._query.spans_of(number))
        return max(topics, key=lambda topic: self._anchor_score(topic, number), default=None)

    def _anchor_score(self, topic: int, number: int) -> float:
        """Return the topic's score, divided by 100 unless its own label holds the keyphrase."""
        start, end = topic_suggestion(self._query, topic, 0).spans[0]
        in_label = any(start <= a and b <= end for a, b in self._query.spans_of(number))
        return float(self.topic_scores[topic]) * (1 if in_label else 0.01)
