"""The part of the unified graph that explains some suggestions."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from keyco.arrays import Floats, Ints, relative
from keyco.explanations.paths import Paths
from keyco.learning.query import Query
from keyco.methods.wording import assigned, topic_suggestion
from keyco.suggestions import Edge, Suggestion, Vertex

TOPICS = 15
KEYPHRASES = 18
"""How many vertices of each kind to fill up to, beyond those that the suggestions need."""


class ExplanationGraph:
    """The suggestions' vertices, those on their paths from the text, and the best others.

    An extracted phrase stands in for the topic that it is taken from, and has that topic's edges.
    """

    def __init__(
        self,
        query: Query,
        shortlisted: Ints,
        keyphrases: Sequence[Suggestion],
        phrases: Sequence[Suggestion],
    ) -> None:
        self._query = query
        handles = [each.keyphrase.handle for each in keyphrases if each.keyphrase]
        suggested = query.model.vocabulary.find(handles)
        self._paths = paths = Paths(query, np.concatenate([shortlisted, suggested]))
        positions = [paths.numbers.index(number) for number in suggested]
        self._path_of = dict(zip(keyphrases, map(paths.to, positions), strict=True))
        on_paths = [position for path in self._path_of.values() for position in path]
        self._shown = _filled([*positions, *on_paths], paths.keyphrase_scores, KEYPHRASES)
        self._topics = self._topics_to_show(phrases, on_paths)
        self._suggestions = [*phrases, *(None for _ in self._topics[len(phrases) :]), *keyphrases]
        self.vertices = (*self._vertices_of_topics(phrases), *self._vertices_of(keyphrases))
        self.edges = (*self._topic_edges(), *self._outer_edges(), *self._keyphrase_edges())

    def vertex_of(self, suggestion: Suggestion) -> int:
        return self._suggestions.index(suggestion)

    def path_to(self, suggestion: Suggestion) -> tuple[str, ...]:
        path = self._path_of.get(suggestion)
        if not path:
            return ()
        vertices = [len(self._topics) + self._shown.index(position) for position in path]
        vertices.insert(0, self._topics.index(self._paths.anchors[path[0]]))
        return tuple(self.vertices[vertex].label for vertex in vertices)

    def _topics_to_show(
        self, phrases: Sequence[Suggestion], on_paths: list[int]
    ) -> list[int | None]:
        own = [next(iter(self._query.topics_at(each.spans)), None) for each in phrases]
        anchors = [anchor for at in on_paths if (anchor := self._paths.anchors[at]) is not None]
        others = _filled(anchors, self._paths.topic_scores, TOPICS - len(own))
        return [*own, *(topic for topic in others if topic not in own)]

    def _vertices_of_topics(self, phrases: Sequence[Suggestion]) -> list[Vertex]:
        scores = relative(self._paths.topic_scores)
        others = [t for t in self._topics[len(phrases) :] if t is not None]
        shown = [*phrases, *(topic_suggestion(self._query, topic, 0) for topic in others)]
        return [
            Vertex(each.label, "topic", 0 if topic is None else float(scores[topic]), each.spans)
            for each, topic in zip(shown, self._topics, strict=True)
        ]

    def _vertices_of(self, suggested: Sequence[Suggestion]) -> list[Vertex]:
        """A suggested keyphrase is as large as its method scored it."""
        scores = relative(self._paths.keyphrase_scores[self._shown])
        scores[len(suggested) :] /= 2
        scores[: len(suggested)] = relative(np.array([each.score for each in suggested]))
        shown = [assigned(self._query, self._paths.numbers[at], 0) for at in self._shown]
        return [
            Vertex(each.label, "keyphrase", float(score), each.spans, each.keyphrase)
            for each, score in zip(shown, scores, strict=True)
        ]

    def _topic_edges(self) -> list[Edge]:
        sources, targets, weights = self._paths.graph.topic_edges
        wanted = [topic for topic in self._topics if topic is not None]
        kept = np.isin(sources, wanted) & np.isin(targets, wanted)
        pairs = zip(sources[kept], targets[kept], strict=True)
        shared = dict(zip(pairs, weights[kept], strict=True))
        return [
            Edge(a, b, float(shared[one, other]), outer=False)
            for (a, one), (b, other) in combinations(enumerate(self._topics), 2)
            if (one, other) in shared
        ]

    def _outer_edges(self) -> list[Edge]:
        first = len(self._topics)
        return [
            Edge(vertex, first + at, 1.0, outer=True)
            for at, keyphrase in enumerate(self.vertices[first:])
            for linked in [self._query.topics_at(keyphrase.spans)]
            for vertex, topic in enumerate(self._topics)
            if topic in linked
        ]

    def _keyphrase_edges(self) -> list[Edge]:
        shared = self._paths.shared_records
        return [
            Edge(a, b, float(shared[one, other]), outer=False)
            for (a, one), (b, other) in combinations(enumerate(self._shown, len(self._topics)), 2)
            if shared[one, other]
        ]


def _filled(needed: list[int], scores: Floats, count: int) -> list[int]:
    """Return the needed ones, once each, then the best others until there are `count`."""
    by_score: Ints = (-scores).argsort(kind="stable")[:count]
    return list(dict.fromkeys([*needed, *by_score.tolist()]))[: max(count, len(set(needed)))]
