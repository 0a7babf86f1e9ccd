"""The plain form of a text: no tags, entities, TeX commands or words broken over lines."""

from dataclasses import dataclass
from functools import lru_cache

from keyco.plain.broken_words import broken_word_edits
from keyco.plain.edits import Edits
from keyco.plain.markup import entity_edits, tag_edits
from keyco.plain.tex import tex_edits

# Entities come first, since exporters escape their tags. TeX comes last, so that no later step
# moves its formulas.
_STEPS = (entity_edits, tag_edits, broken_word_edits, tex_edits)


@dataclass(frozen=True, slots=True)
class PlainForm:
    """A text as it is analysed, searched and shown, and the edits that led to it."""

    original: str
    text: str
    steps: tuple[Edits, ...]

    @property
    def formulas(self) -> list[tuple[int, int]]:
        """Where `text` has a TeX formula that is more than one symbol, and not just words."""
        return self.steps[-1].formulas if self.steps else []

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the part of the original that a part of `text` was made from."""
        phrase = self.text[start:end]
        for step in reversed(self.steps):
            start, end = step.span_before(start, end)
        found = self.original.find(phrase, start, end)
        return (start, end) if found < 0 else (found, found + len(phrase))


@lru_cache(maxsize=64)
def plain_form(original: str) -> PlainForm:
    text, steps = original, []
    for step in _STEPS:
        if found := list(step(text)):
            steps.append(Edits(text, found))
            text = steps[-1].result
    return PlainForm(original, text, tuple(steps))


def plain(text: str) -> str:
    """Return the text of the plain form."""
    return plain_form(text).text
