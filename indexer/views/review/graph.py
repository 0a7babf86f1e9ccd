"""The unified graph, as the review page draws and lists it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from indexer.services.review.reasons import key_of
from keyco.suggestions import Explanation, Span

if TYPE_CHECKING:
    import networkx as nx

# Each vertex keeps this many of its heaviest inner edges. All of them would be a hairball.
STRONGEST_EDGES = 4


@dataclass(frozen=True, slots=True)
class ShownVertex:
    key: str
    label: str
    keyphrase: int | None
    kind: str
    score: float
    spans: tuple[Span, ...]
    listed: bool
    links: Sequence[str]
    path: Sequence[int]
    """For a listed keyphrase, the vertices on the way to it from a topic."""


@dataclass(frozen=True, slots=True)
class ShownGraph:
    vertices: list[ShownVertex]
    network: dict[str, object]
    """vis-network's nodes and edges. Labels are plain text, and ids are positions."""

    def labels_on_path(self, vertex: int) -> list[str]:
        return [self.vertices[step].label for step in self.vertices[vertex].path]


def warm_up() -> None:
    """Import the graph libraries, so that no indexer waits for them. pyvis loads IPython."""
    shown_graph(Explanation((), (), (), (), None))


def shown_graph(explanation: Explanation) -> ShownGraph:
    paths = _paths(explanation)
    graph = _thinned(explanation, paths.values())
    # A listed suggestion's vertex bears its wording, so that both accept the same thing.
    listed = {
        reasons.vertex: reasons.suggestion
        for reasons in reversed((*explanation.assigned, *explanation.extracted))
    }
    named = [listed.get(place, vertex) for place, vertex in enumerate(explanation.vertices)]
    vertices = [
        ShownVertex(
            key_of(name),
            name.label,
            name.keyphrase.id if name.keyphrase else None,
            vertex.kind,
            round(float(vertex.score), 3),
            name.spans,
            place in listed,
            [named[other].label for other in graph[place]],
            paths.get(place, ()),
        )
        for place, (vertex, name) in enumerate(zip(explanation.vertices, named, strict=True))
    ]
    return ShownGraph(vertices, _network(graph, vertices))


def _paths(explanation: Explanation) -> dict[int, list[int]]:
    """Return each path by its last vertex. It starts at a topic, and goes on through keyphrases."""
    places = {(each.kind, each.label): place for place, each in enumerate(explanation.vertices)}
    return {
        reasons.vertex: [
            places["topic", reasons.path[0]],
            *(places["keyphrase", label] for label in reasons.path[1:-1]),
            reasons.vertex,
        ]
        for reasons in explanation.assigned
        if reasons.path
    }


def _thinned(explanation: Explanation, paths: Iterable[Sequence[int]]) -> "nx.Graph":
    """Return the outer edges, the heaviest inner ones and the paths. `main` ones always show."""
    import networkx as nx

    inner, graph = nx.Graph(), nx.empty_graph(len(explanation.vertices))
    for edge in explanation.edges:
        if edge.outer:
            graph.add_edge(int(edge.source), int(edge.target), outer=True, main=True)
        else:
            inner.add_edge(int(edge.source), int(edge.target), weight=edge.weight)
    for vertex, links in inner.adjacency():
        heaviest = sorted(links, key=lambda other: -links[other]["weight"])[:STRONGEST_EDGES]
        graph.add_edges_from(((vertex, other) for other in heaviest), outer=False, main=False)
    steps = (step for path in paths for step in pairwise(path) if inner.has_edge(*step))
    graph.add_edges_from(steps, outer=False, main=False)
    graph.add_edges_from(nx.maximum_spanning_edges(inner, data=False), outer=False, main=True)
    return graph


def _network(graph: "nx.Graph", vertices: Sequence[ShownVertex]) -> dict[str, object]:
    from pyvis.network import Network

    for place, vertex in enumerate(vertices):
        graph.nodes[place].update(
            label=vertex.label,
            key=vertex.key,
            kind=vertex.kind,
            score=vertex.score,
            listed=vertex.listed,
            path=vertex.path,
        )
    network = Network()
    network.from_nx(graph)
    nodes, edges, *_ = network.get_network_data()
    return {"nodes": nodes, "edges": edges}
