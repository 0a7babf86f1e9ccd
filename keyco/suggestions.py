"""What a method proposes for a record, and why."""

from dataclasses import dataclass, field
from typing import Final, Literal

from keyco.keyphrases import Keyphrase

Span = tuple[int, int]
"""A start and an end in `Record.text`."""

AUTO: Final = "auto"
Limit = int | Literal["auto"]
"""The most suggestions in a list; or `AUTO`, to end each list where its expected F1 peaks."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A keyphrase of the vocabulary (assigned), or a phrase of the text (extracted)."""

    label: str
    score: float
    keyphrase: Keyphrase | None = None
    spans: tuple[Span, ...] = ()
    """Where the text holds it."""

    @property
    def kind(self) -> Literal["assigned", "extracted"]:
        return "extracted" if self.keyphrase is None else "assigned"

    @property
    def uri(self) -> str:
        return "" if self.keyphrase is None else self.keyphrase.uri


@dataclass(frozen=True, slots=True)
class Ranking:
    """A record's suggestions, best first."""

    suggestions: tuple[Suggestion, ...]
    expected_f1: float | None = None
    """From 0 to 1. Only a method whose scores are probabilities can tell."""
    expected_count: float | None = field(default=None, compare=False)
    """How many keyphrases the record is expected to have, from such a method too."""

    def as_json(self) -> list[dict[str, str | float | None]]:
        return [
            {"label": each.label, "kind": each.kind, "score": each.score, "uri": each.uri or None}
            for each in self.suggestions
        ]


@dataclass(frozen=True, slots=True)
class Neighbour:
    """An indexed record that resembles the one at hand."""

    record_id: str
    similarity: float


@dataclass(frozen=True, slots=True)
class SharedValue:
    """A value of the record's metadata, which indexed records have too."""

    name: str
    """`authors`, `source`, `publisher`, `classes` or `keywords`."""
    value: str
    records: int
    carrying: int
    """How many of those records carry the keyphrase."""


@dataclass(frozen=True, slots=True)
class Reasons:
    """A suggestion, with the reasons for it."""

    suggestion: Suggestion
    vertex: int
    """Its vertex in the explanation's graph."""
    sentence: Span | None
    """The first sentence that holds it."""
    neighbours: tuple[Neighbour, ...]
    """The most similar indexed records that carry it."""
    metadata: tuple[SharedValue, ...]
    """Of each name, the value whose records carry it most often, if enough of them do."""
    path: tuple[str, ...]
    """The labels on the way from a topic of the text to it; empty if nothing links them."""
    uses: int
    """How many indexed records carry it."""
    alternatives: tuple[str, ...]
    """The other candidates of an extracted phrase's topic."""
    paraphrase: str = ""
    """A phrase of the text that the encoder finds close to a keyphrase which the text lacks."""


@dataclass(frozen=True, slots=True)
class Vertex:
    """A topic of the text, or a keyphrase of the domain."""

    label: str
    kind: Literal["topic", "keyphrase"]
    score: float
    """From 0 to 1, relative to the best vertex of its kind."""
    spans: tuple[Span, ...] = ()
    keyphrase: Keyphrase | None = None


@dataclass(frozen=True, slots=True)
class Edge:
    """A link between two vertices, by their positions. An outer edge joins the two kinds."""

    source: int
    target: int
    weight: float
    outer: bool


@dataclass(frozen=True, slots=True)
class Explanation:
    """The best suggestions of each kind, and the part of the unified graph that matters."""

    assigned: tuple[Reasons, ...]
    extracted: tuple[Reasons, ...]
    vertices: tuple[Vertex, ...]
    edges: tuple[Edge, ...]
    expected_f1: float | None
    cutoff: float | None = None
    """The lowest probability in the record's own-length list, of both kinds together."""
