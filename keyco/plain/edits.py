"""Replacing parts of a text, in a way that offsets can be traced back through."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    """What takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    replacement: str
    is_formula: bool = False


class Edits:
    """Edits of one text, in order and without overlaps, and their result."""

    def __init__(self, text: str, edits: Sequence[Edit]) -> None:
        self._edits = edits
        self._starts: list[int] = []
        """Where each replacement starts in the result."""
        pieces, done, growth = [], 0, 0
        for start, end, replacement, _ in edits:
            pieces += [text[done:start], replacement]
            self._starts.append(start + growth)
            done, growth = end, growth + len(replacement) - (end - start)
        self.result = "".join([*pieces, text[done:]])

    @property
    def formulas(self) -> list[tuple[int, int]]:
        """The spans of the result that are formulas."""
        return [
            (start, start + len(edit.replacement))
            for start, edit in zip(self._starts, self._edits, strict=True)
            if edit.is_formula
        ]

    def span_before(self, start: int, end: int) -> tuple[int, int]:
        """Return where a span of the result stood. A replacement that it cuts counts whole."""
        if (at := bisect_right(self._starts, start) - 1) >= 0:
            beyond = self._beyond(at, start)
            start = self._edits[at].start if beyond < 0 else self._edits[at].end + beyond
        if (at := bisect_left(self._starts, end) - 1) >= 0:
            end = self._edits[at].end + max(self._beyond(at, end), 0)
        return start, end

    def _beyond(self, at: int, offset: int) -> int:
        """Return how far an offset of the result lies past the end of a replacement."""
        return offset - self._starts[at] - len(self._edits[at].replacement)
