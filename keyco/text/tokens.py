"""Tokens, with their offsets, and the sentences they form."""

import re
from functools import cache

import numpy as np

from keyco.arrays import Ints
from keyco.text.resources import abbreviations

BREAK = "\0"
"""Stands for the end of the title or of a paragraph: a token that no phrase or sentence crosses."""

MAX_SENTENCE_TOKENS = 150
"""Longer sentences are cut, since the topics of a sentence are all linked to each other."""

# `\w` leaves out the soft hyphen and the combining marks of several scripts.
# It has `a-z` too, but a range is looked up several times as fast.
_LETTER = r"[a-z\w\u00ad\u0300-\u036f\u05b0-\u05c7\u064b-\u065f\u0900-\u0963\u0b82-\u0bcd]"
ELISIONS = {
    "fr": "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu",
    "it": "[cdl]|un|all|dall|dell|nell|sull|quest|quell",
    "ca": "[dlmnst]",
}
"""By language, a pattern for the words that an apostrophe joins to the next."""
_CLITICS = {"fr": r"(?!(?:t-)?(?:ils?|elles?|on|ce|je|nous|ci|là)\b)"}
_CLOSING = frozenset('»”")]')
_FINAL = frozenset([".", "!", "?", "…", BREAK])


@cache
def _token_pattern(language: str) -> re.Pattern[str]:
    elision = f"(?i:{ELISIONS[language]})'|" if language in ELISIONS else ""
    joint = rf"(?:-{_CLITICS.get(language, '')}|['/]|(?<=\d)[.,](?=\d))"
    return re.compile(rf"({elision}{_LETTER}++(?:{joint}{_LETTER}++)*(?:\+\+|#|)|\S)")


def _plain(text: str) -> str:
    """Unify apostrophes and hyphens, without moving any character."""
    for variant, plain in ("’'", "ʼ'", "‘'", "\u2010-", "\u2011-"):
        text = text.replace(variant, plain)
    # Half of a surrogate pair, which JSON can hold, cannot be encoded.
    return text.encode(errors="replace").decode()


def tokenize(text: str, language: str) -> list[str]:
    """Return the words and the punctuation marks."""
    return _token_pattern(language).findall(_plain(text))


def tokenize_with_offsets(text: str, language: str) -> tuple[list[str], Ints, Ints]:
    """Return the tokens, where each starts, and where each ends."""
    pieces = _token_pattern(language).split(_plain(text))
    bounds = np.fromiter(map(len, pieces), np.intp, len(pieces)).cumsum()
    return pieces[1::2], bounds[:-1:2], bounds[1::2]


def number_sentences(tokens: list[str], language: str) -> Ints:
    """Return the number of each token's sentence."""
    starts = [0]
    for position in [at for at, token in enumerate(tokens) if token in _FINAL]:
        after = position + 1
        if after < len(tokens) and tokens[after] in _CLOSING and tokens[position] != BREAK:
            after += 1
        if after < len(tokens) and _ends_sentence(tokens, position, tokens[after], language):
            starts.append(after)
    opens = np.zeros(len(tokens), np.intp)
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        opens[start:end:MAX_SENTENCE_TOKENS] = 1
    sentences: Ints = opens.cumsum() - 1
    return sentences


def _ends_sentence(tokens: list[str], position: int, following: str, language: str) -> bool:
    if tokens[position] == BREAK:
        return True
    if following in _FINAL or following[0].islower() or following in ",;:":
        return False
    if tokens[position] != "." or position == 0:
        return True
    before = tokens[position - 1]
    is_initial = len(before) == 1 and before.isalpha()
    is_ordinal = language == "de" and len(before) <= 2 and before.isdigit()
    return not (is_initial or is_ordinal or before.casefold() in abbreviations(language))
