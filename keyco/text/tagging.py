"""Coarse parts of speech, from the weights of a conditional random field."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np

from keyco.arrays import Floats, Ints
from keyco.text.resources import resource
from keyco.text.terms import Memo, form_of, letter_case


class Tag(IntEnum):
    NOUN = 0
    PROPER_NOUN = 1
    ADJECTIVE = 2
    NUMBER = 3
    PARTICIPLE = 4
    VERB = 5
    PREPOSITION = 6
    DETERMINER = 7
    CONJUNCTION = 8
    PUNCTUATION = 9
    OTHER = 10


OWN, FOR_NEXT, FOR_PREVIOUS = slice(0, 7), slice(7, 9), slice(9, 12)
EDGE = "."
"""What stands before a text's first token, and after its last."""

_PACK = struct.Struct(f"={FOR_PREVIOUS.stop}i").pack
_REACH = 3
"""How many tokens away a tag still bears on another."""


def features_of(token: str) -> tuple[str, ...]:
    """Return the features that a token gives itself, the token after it, and the one before it."""
    word = form_of(token)
    shape = str(4 * letter_case(token) + 2 * ("-" in word) + word[:1].isalnum())
    own = "w" + word, "p" + word[:3], "c" + shape
    endings = "1" + word[-1:], "2" + word[-2:], "3" + word[-3:], "4" + word[-4:]
    return (
        *own,
        *endings,
        "<" + own[0],
        "<" + endings[1],
        ">" + own[0],
        ">" + endings[1],
        ">" + own[2],
    )


@dataclass(frozen=True)
class TaggerWeights:
    features: list[str]
    states: Floats
    """What each feature adds to each tag."""
    transitions: Floats

    def save(self, path: Path) -> None:
        names = np.frombuffer("\n".join(self.features).encode(), np.uint8)
        states = self.states.astype(np.float16)
        with path.open("wb") as file:
            np.savez_compressed(file, features=names, states=states, transitions=self.transitions)

    @classmethod
    def load(cls, path: Path) -> "TaggerWeights":
        with np.load(path) as saved:
            features = saved["features"].tobytes().decode().split("\n")
            return cls(features, saved["states"], saved["transitions"])


class Tagger:
    """Tags whole texts at once, in array operations."""

    def __init__(self, weights: TaggerWeights) -> None:
        # Row 0 is for features that the treebank lacks.
        rows = {feature: row for row, feature in enumerate(weights.features, 1)}
        self._rows = Memo(lambda token: _PACK(*map(rows.get, features_of(token), repeat(0))))
        self._states = np.vstack([np.zeros(len(Tag)), weights.states], dtype=np.float32)
        self._transitions = np.exp(weights.transitions, dtype=np.float64)

    def tag(self, tokens: list[str], separators: Sequence[int] = ()) -> Ints:
        """Return each token's tag of highest marginal probability, given `_REACH` tokens each side.

        This is a truncated forward-backward pass. CRFsuite's Viterbi decoder finds the likeliest
        whole sequence instead, so the two can differ.

        The tokens may be those of several texts. Those at the positions `separators` stand between
        two texts and belong to neither, and each text gets the tags that it would get alone.
        """
        edges = np.array([-1, *separators, len(tokens)]) + 1
        packed = bytearray().join(map(self._rows.__getitem__, [EDGE, *tokens, EDGE]))
        rows = np.frombuffer(packed, np.int32).reshape(len(tokens) + 2, -1)
        rows[edges] = rows[0]
        features = [*rows[1:-1, OWN].T, *rows[:-2, FOR_NEXT].T, *rows[2:, FOR_PREVIOUS].T]
        scores = np.zeros((len(tokens), len(Tag)), np.float32)
        for feature in features:
            scores += self._states.take(feature, 0)
        potentials = np.exp(scores, dtype=np.float64)
        forward = _messages(potentials, self._transitions, edges[:-1])
        backward = _messages(potentials[::-1], self._transitions.T, len(tokens) + 1 - edges[1:])
        tags: Ints = (forward * potentials * backward[::-1]).argmax(axis=1)
        return tags


def _messages(potentials: Floats, transitions: Floats, openings: Ints) -> Floats:
    """Return what the `_REACH` tokens before each say of its tag; shape (tokens, tags).

    Nothing reaches the tokens at `openings`, where a text begins.
    """
    messages = np.ones((len(potentials) + 1, len(Tag)))
    for _ in range(_REACH):
        np.matmul(messages[:-1] * potentials, transitions, out=messages[1:])
        messages[openings] = 1
    return messages[:-1]


@cache
def tagger_for(language: str) -> Tagger | None:
    path = resource(language, "tagger")
    return Tagger(TaggerWeights.load(path)) if path else None
