"""Words that a hyphen breaks over two lines."""

import re
from collections.abc import Iterator

from keyco.plain.edits import Edit

_SOFT_HYPHEN = "\u00ad"
# `short- and long-term` and `Haus- und Hofarbeit` leave a word's end out on purpose.
_CONJUNCTIONS = "and|or|nor|to|versus|vs|et|ou|und|oder|bis|bzw[.]?|sowie|als|wie|y|e|o|en|och|ja"
_BREAK = re.compile(
    r"[-\u2010\u00ad](?:"
    rf"(?<=\w.)(?:[ \t]*(?P<line>\r\n?|\n)(?:\s{{1,9}}(?=[a-z])|[ \t]*)| )"
    rf"(?!(?:{_CONJUNCTIONS})[\s/])(?=\w)|(?<=\u00ad))"
)
_HYPHEN_AND_SPACE = re.compile(r"-\s")
_WORD = re.compile(r"\w+(?:-\w+)*")
_FIRST_PART = re.compile(r"(?<![\w-])[\w-]+\Z")
_LONGEST_PART = 40
_COMPOUND = re.compile(
    r"(?:well|self|non|half|cross|long|short|high|low|large|small|anglo|franco|gallo)-.*"
    r"|.*-(?:based|related|known|dependent|induced|specific|oriented|driven|free|term|scale)"
)


def broken_word_edits(text: str) -> Iterator[Edit]:
    """Join the parts of each broken word. A compound keeps its hyphen, and soft hyphens go."""
    # The pattern alone would do, but these searches are ten times as fast.
    may_break = _SOFT_HYPHEN in text or "\u2010" in text or _HYPHEN_AND_SPACE.search(text)
    if not (may_break and (breaks := list(_BREAK.finditer(text)))):
        return
    words = set(_WORD.findall(_BREAK.sub("_", text).casefold()))
    for match in breaks:
        start, end = match.span()
        first = _FIRST_PART.search(text, max(start - _LONGEST_PART, 0), start)
        second = _WORD.match(text, end, end + _LONGEST_PART)
        if text[start] == _SOFT_HYPHEN:
            goes_on = match["line"] or text[end : end + 1].islower()
            yield Edit(start, end if goes_on else start + 1, "")
        elif first and second:
            # After a mere space, as in `the prefix re- marks`, only the whole word is evidence.
            if (first[0] + second[0]).casefold() in words:
                yield Edit(start, end, "")
            elif match["line"]:
                yield Edit(start, end, "-" if _is_compound(first[0], second[0], words) else "")


def _is_compound(first: str, second: str, words: set[str]) -> bool:
    """Tell whether the hyphen between two parts belongs to the word, given the text's others."""
    one_case = (first[-1].islower() and second.islower()) or (first + second).isupper()
    first, second = first.casefold(), second.casefold()
    return (
        not (one_case and (first + second).isalpha())
        or f"{first}-{second}" in words
        or (min(len(first), len(second)) > 3 and {first, second} <= words)
        or bool(_COMPOUND.fullmatch(f"{first}-{second}"))
    )
