"""Following keyphrases to those that took their place."""

from collections.abc import Mapping
from typing import TypeVar

K = TypeVar("K")


def last_successors(successors: Mapping[K, K]) -> dict[K, K]:
    """Return where each chain ends: with A → B → C, both A and B lead to C.

    One that leads into a circle has no end, and is left out.
    """
    ends: dict[K, K | None] = {}
    for start in successors:
        chain: dict[K, None] = {}
        at = start
        while at in successors and at not in ends and at not in chain:
            chain[at] = None
            at = successors[at]
        ends |= dict.fromkeys(chain, None if at in chain else ends.get(at, at))
    return {start: end for start, end in ends.items() if end is not None}
