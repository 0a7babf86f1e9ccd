"""The part of the unified graph that explains some suggestions."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from keyco.arrays import Floats, Ints, distinct, relative
from keyco.graphs.coranking import corank
from keyco.graphs.edges import Edges
from keyco.learning.shortlist import Shortlist
from keyco.methods.wording import assigned, topic_suggestion
from keyco.suggestions import Edge, Suggestion, Vertex

TOPICS = 15
KEYPHRASES = 18
"""How many vertices of each kind to fill up to, beyond those that the suggestions need."""


class Picture:
    """The suggestions' vertices, those on their paths from the text, and the best others.

    An extracted phrase stands in for the topic that it is taken from, and has that topic's edges.
    A keyphrase is linked to each topic whose candidates hold it, whole or as a part.
    """

    def __init__(
        self, shortlist: Shortlist, keyphrases: Sequence[Suggestion], phrases: Sequence[Suggestion]
    ) -> None:
        self._query = query = shortlist.query
        vocabulary = query.model.vocabulary
        suggested = vocabulary.find(
            [each.keyphrase.handle for each in keyphrases if each.keyphrase]
        )
        numbers = distinct(np.concatenate([shortlist.keyphrases, suggested]))
        numbers = numbers[vocabulary.keyphrases.values["identity"][numbers].argsort()]
        self._numbers: list[int] = numbers.tolist()
        self._shared = query.shared_records(numbers)
        self._graph = query.unified_graph(numbers, Edges.of_matrix(self._shared))
        scores = corank(self._graph, query.model.lambdas).round(12)
        self._topic_scores, self._scores = np.split(scores, [len(query.topics)])
        self._anchors = [self._anchor(number) for number in self._numbers]
        pairs = zip(self._anchors, self._numbers, strict=True)
        self._footholds = np.sqrt([0 if t is None else self._fitness(t, k) for t, k in pairs])

        # Keyphrases go by their position in `numbers` from here on.
        positions = [self._numbers.index(number) for number in suggested]
        self._routes = dict(zip(keyphrases, map(self._route, positions), strict=True))
        on_routes = [position for route in self._routes.values() for position in route]
        self._shown = _filled([*positions, *on_routes], self._scores, KEYPHRASES)
        self._topics = self._topic_vertices(phrases, on_routes)
        self._suggestions = [*phrases, *(None for _ in self._topics[len(phrases) :]), *keyphrases]
        self.vertices = (*self._vertices_of_topics(phrases), *self._vertices_of(keyphrases))
        self.edges = (*self._topic_edges(), *self._outer_edges(), *self._keyphrase_edges())

    def vertex_of(self, suggestion: Suggestion) -> int:
        return self._suggestions.index(suggestion)

    def path_to(self, suggestion: Suggestion) -> tuple[str, ...]:
        route = self._routes.get(suggestion)
        if not route:
            return ()
        vertices = [len(self._topics) + self._shown.index(position) for position in route]
        vertices.insert(0, self._topics.index(self._anchors[route[0]]))
        return tuple(self.vertices[vertex].label for vertex in vertices)

    def _anchor(self, number: int) -> int | None:
        """Return the best topic that holds the keyphrase."""
        topics = self._query.topics_at(self._query.keyphrase_spans.get(number, ()))
        return max(topics, key=lambda topic: self._fitness(topic, number), default=None)

    def _fitness(self, topic: int, number: int) -> float:
        """A path reads best from a topic whose very label holds the keyphrase."""
        start, end = topic_suggestion(self._query, topic, 0).spans[0]
        in_label = any(start <= a and b <= end for a, b in self._query.keyphrase_spans[number])
        return float(self._topic_scores[topic]) * (1 if in_label else 0.01)

    def _route(self, target: int) -> list[int]:
        """Return the keyphrases on the strongest shortest way from the text, the target last."""
        uses = self._query.uses[self._numbers]
        strengths = self._shared**2 / (uses[:, None] + 1)
        reached = self._footholds.copy()
        previous = np.full(len(reached), -1)
        while not reached[target]:
            offers = reached[:, None] * strengths * (reached == 0)
            if not offers.any():
                return []
            previous = np.where(offers.any(axis=0), offers.argmax(axis=0), previous)
            reached += offers.max(axis=0)
        route = [target]
        while previous[route[0]] >= 0:
            route.insert(0, int(previous[route[0]]))
        return route

    def _topic_vertices(
        self, phrases: Sequence[Suggestion], on_routes: list[int]
    ) -> list[int | None]:
        own = [next(iter(self._query.topics_at(each.spans)), None) for each in phrases]
        anchors = [anchor for at in on_routes if (anchor := self._anchors[at]) is not None]
        others = _filled(anchors, self._topic_scores, TOPICS - len(own))
        return [*own, *(topic for topic in others if topic not in own)]

    def _vertices_of_topics(self, phrases: Sequence[Suggestion]) -> list[Vertex]:
        scores = relative(self._topic_scores)
        others = [t for t in self._topics[len(phrases) :] if t is not None]
        shown = [*phrases, *(topic_suggestion(self._query, topic, 0) for topic in others)]
        return [
            Vertex(each.label, "topic", 0 if topic is None else float(scores[topic]), each.spans)
            for each, topic in zip(shown, self._topics, strict=True)
        ]

    def _vertices_of(self, suggested: Sequence[Suggestion]) -> list[Vertex]:
        """A suggested keyphrase is as large as its method scored it."""
        scores = relative(self._scores[self._shown])
        scores[len(suggested) :] /= 2
        scores[: len(suggested)] = relative(np.array([each.score for each in suggested]))
        shown = [assigned(self._query, self._numbers[position], 0) for position in self._shown]
        return [
            Vertex(each.label, "keyphrase", float(score), each.spans, each.keyphrase)
            for each, score in zip(shown, scores, strict=True)
        ]

    def _topic_edges(self) -> list[Edge]:
        sources, targets, weights = self._graph.inner
        wanted = [topic for topic in self._topics if topic is not None]
        kept = np.isin(sources, wanted) & np.isin(targets, wanted)
        shared = dict(
            zip(zip(sources[kept], targets[kept], strict=True), weights[kept], strict=True)
        )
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
            for holders in [self._query.topics_at(keyphrase.spans)]
            for vertex, topic in enumerate(self._topics)
            if topic in holders
        ]

    def _keyphrase_edges(self) -> list[Edge]:
        return [
            Edge(a, b, float(self._shared[one, other]), outer=False)
            for (a, one), (b, other) in combinations(enumerate(self._shown, len(self._topics)), 2)
            if self._shared[one, other]
        ]


def _filled(needed: list[int], scores: Floats, count: int) -> list[int]:
    """Return the needed ones, once each, then the best others until there are `count`."""
    by_score: Ints = (-scores).argsort(kind="stable")[:count]
    return list(dict.fromkeys([*needed, *by_score.tolist()]))[: max(count, len(set(needed)))]
