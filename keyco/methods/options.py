"""What a caller can ask of a method, beside the record."""

import math
from dataclasses import dataclass

from keyco.errors import KeycoError

MAX_WORDS = 4

SELECTIONS = {"tfidf": 0.5, "frequency": 2.0, "transition-point": 0.75}
"""The ways of selecting words, each with its usual cutoff."""


@dataclass(frozen=True, slots=True)
class Options:
    """All but the last concern the statistical methods alone."""

    min_words: int = 1
    select: str = ""
    """One of `SELECTIONS`; or nothing, to keep every noun and adjective."""
    cutoff: float | None = None
    """The share of the words to keep, the lowest frequency, or the band's relative half-width."""
    approved_only: bool = False
    """List no extracted phrase and no proposed keyphrase, even in an open domain."""

    def __post_init__(self) -> None:
        if not 1 <= self.min_words <= MAX_WORDS:
            raise KeycoError(f"a candidate has 1 to {MAX_WORDS} words, not {self.min_words}")
        if self.select and self.select not in SELECTIONS:
            choices = ", ".join(SELECTIONS)
            raise KeycoError(f"there is no selection {self.select!r}; choose from {choices}")
        if self.cutoff is None:
            return
        if not self.select:
            raise KeycoError(f"a cutoff needs a selection: {', '.join(SELECTIONS)}")
        highest = 1 if self.select == "tfidf" else math.inf
        if not 0 <= self.cutoff <= highest:
            raise KeycoError(f"the cutoff for {self.select} goes from 0 to {highest}")
