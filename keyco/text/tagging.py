"""Coarse parts of speech, from a conditional random field."""

import threading
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
import pycrfsuite

from keyco.arrays import Ints
from keyco.keyphrases import label_key
from keyco.text.resources import resource
from keyco.text.terms import Memo, case_of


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


Features = list[bytes]


def _features_by_role(token: str) -> tuple[Features, Features, Features]:
    """Return what a token says of itself, of the token after it, and of the one before it."""
    word = label_key(token)
    shape = f"{case_of(token):d}{'-' in word:d}{word[:1].isalnum():d}"
    own = [f"w{word}", f"p{word[:3]}", f"c{shape}"]
    own += [f"s{word[-size:]}" for size in range(1, min(5, len(word)))]
    roles = own, [f"<w{word}", f"<s{word[-2:]}"], [f">w{word}", f">s{word[-2:]}", f">c{shape}"]
    itself, after, before = ([each.encode(errors="replace") for each in role] for role in roles)
    return itself, after, before


_FEATURES = Memo(_features_by_role)


def features(tokens: list[str]) -> list[Features]:
    """Return each token's features. A text's two ends read as full stops."""
    roles = [_FEATURES[token] for token in [".", *tokens, "."]]
    return [
        own[0] + left[1] + right[2]
        for left, own, right in zip(roles, roles[1:], roles[2:], strict=False)
    ]


class Tagger:
    """A trained model. Threads may share it."""

    def __init__(self, path: Path) -> None:
        self._model = pycrfsuite.Tagger()
        self._model.open(str(path))
        self._lock = threading.Lock()

    def tag(self, tokens: list[str]) -> Ints:
        with self._lock:
            names = self._model.tag(features(tokens))
        return np.fromiter(map(int, names), np.intp, len(names))


@cache
def tagger_for(language: str) -> Tagger | None:
    path = resource(language, "crfsuite")
    return Tagger(path) if path else None
