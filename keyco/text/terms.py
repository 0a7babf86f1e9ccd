"""Terms: a text's content words as numbers, which is all that matching and counting see.

The numbers are checksums, so they are the same in every process, whatever was read first.
"""

import re
import struct
from array import array
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cache
from typing import TypeVar
from zlib import crc32

import numpy as np
from Stemmer import Stemmer

from keyco.arrays import Entries, Flags, Ints, expand_ranges, offsets
from keyco.errors import KeycoError
from keyco.keyphrases import fold, label_key
from keyco.text.inflection import (
    adjective_root,
    has_inflection_rules,
    noun_lemmas,
    regular,
    unaccented,
)
from keyco.text.languages import LANGUAGES, UNSTEMMED
from keyco.text.resources import homographs, stop_words

TERM = np.dtype(
    [
        ("stem", "<u8"),  # zero for punctuation
        ("form", "<u4"),  # as written, but for its case
        ("lemmas", "<u4", 3),  # itself without accents, then what it may inflect as a noun
        ("root", "<u4"),  # as an adjective, without its ending
        ("prefix", "<u4"),
        ("suffix", "<u4"),  # where a compound has its head
        ("letters", "<u2"),
        ("case", "u1"),
        ("homograph", "u1"),  # of a stop word
        ("stop", "u1"),
        ("opens", "u1"),  # the first term of its token: `web-based` has two
        ("acronym", "?"),
        ("numeral", "?"),  # or a lone capital, as in `vitamin C`
        ("hyphen_before", "?"),
        ("hyphen_after", "?"),
        ("stops_before", "u1", 2),  # a hash of each stop word next to it, nearest first, or zero
        ("stop_after", "u1"),
        ("padding", "V3"),
        ("spelling", "S20"),  # its first letters, without accents
        ("df", "<i4"),  # its document frequency; only a vocabulary fills this in
    ]
)

_PACK = struct.Struct("<Q7IH8B6x20s4x").pack
_PUNCTUATION = _PACK(*[0] * 12, 1, 0, 0, 0, 0, b"")
# `Kommunikation` then begins like `communication`, and `Zyklus` like `cycle`.
_COGNATE_LETTERS = bytes.maketrans(b"kzy", b"cci")
_JOINTS = re.compile(r"([-/])(?:[dlDL]')?")
_NUMERAL = re.compile(r"\d+|[IVX]+|[A-Z]")
MAX_ACRONYM_LETTERS = 5
_SHORTEST_PART, _LONGEST_PART = 4, 16
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 120_000, 80
_MULTIPLIERS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(64, dtype=np.uint64)

T = TypeVar("T")


class LetterCase(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    DIGITS = 3


class Memo(dict[str, T]):
    """Remembers what a function of a word returned. Faster than `lru_cache`, and bounded too."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> T:
        value = self._compute(word)
        if len(word) <= _LONGEST_REMEMBERED:
            if len(self) >= _MOST_REMEMBERED:
                # The words that came first are mostly the common ones.
                for _ in range(_MOST_REMEMBERED // 2):
                    self.popitem()
            self[word] = value
        return value


def checksum(text: str) -> int:
    """Return 64 bits, of which the low 32 serve alone where a rare collision does no harm."""
    data = text.encode(errors="replace")
    return crc32(data) | crc32(data[::-1]) << 32


def checksums(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(checksum, texts), np.uint64)


def form_of(word: str) -> str:
    """Return a word as it is written, but for its case."""
    return word.lower() if word.isascii() else label_key(word).replace("\u00ad", "")


def letter_case(word: str) -> LetterCase:
    if word.islower():
        return LetterCase.LOWER
    if word[0].isdigit():
        return LetterCase.DIGITS
    if word[1:] != word[1:].lower():
        return LetterCase.UPPER
    return LetterCase.CAPITALISED if word[0].isupper() else LetterCase.LOWER


def without_stop_words(terms: Entries) -> tuple[Entries, Flags]:
    """Return the other terms, each with the stop words next to it, and mark which were kept.

    A lone capital after a word is no stop word: `World War I`, `vitamin A`.
    """
    stop = terms["stop"] > 0
    is_word = ~stop & (terms["stem"] > 0) & (terms["case"] != LetterCase.UPPER)
    stop[1:] &= ~(terms["numeral"][1:] & is_word[:-1])
    marks = np.zeros(len(terms) + 3, np.uint8)
    marks[2:-1] = stop * (terms["form"] % 255 + 1)
    at = (~stop).nonzero()[0]
    kept, nearest = terms.take(at), marks.take(at + 1)
    kept["stops_before"][:, 0], kept["stops_before"][:, 1] = nearest, marks.take(at) * (nearest > 0)
    kept["stop_after"] = marks.take(at + 3)
    return kept, ~stop


def phrase_hashes(values: Ints, starts: Ints, lengths: Ints) -> Ints:
    """Return one number for each run of values. That of a single value is the value."""
    segments, positions = expand_ranges(starts, lengths)
    multipliers = _MULTIPLIERS.take(positions - starts.take(segments), mode="wrap")
    hashes: Ints = np.add.reduceat(values.take(positions) * multipliers, offsets(lengths))
    return hashes


def pair_hashes(firsts: Ints, seconds: Ints) -> Ints:
    """Return one 32-bit number for each pair of 32-bit stems."""
    return firsts * np.uint32(0x9E3779B1) + seconds


def bigrams(stems: Ints) -> tuple[Ints, Ints]:
    """Return the hashes of neighbouring 32-bit stems that no punctuation parts, and where."""
    starts = np.minimum(stems[:-1], stems[1:]).nonzero()[0]
    return pair_hashes(stems.take(starts), stems.take(starts + 1)), starts


class Lexicon:
    """What one language makes of each token, worked out once."""

    def __init__(self, language: str) -> None:
        if language not in LANGUAGES and language != UNSTEMMED:
            choices = ", ".join(LANGUAGES)
            raise KeycoError(f"no stemmer for the language {language!r}; choose from {choices}")
        self._stemmed = str if language == UNSTEMMED else Stemmer(LANGUAGES[language], 0).stemWord
        self._language, self._homographs = language, homographs(language)
        self._stop_words = (stop_words(language) | {"&"}) - self._homographs
        self._is_inflected = has_inflection_rules(language)
        self._terms = Memo(self._pack_terms)
        self._parts = Memo(self._pack_parts)

    def terms(self, tokens: Iterable[str]) -> Entries:
        """Return at least one term for each token, stop words and punctuation included."""
        return np.frombuffer(b"".join(map(self._terms.__getitem__, tokens)), TERM)

    def parts(self, tokens: Iterable[str]) -> Ints:
        """Return the stems that long words begin or end with: `Holz` and `Schutz` in a compound."""
        return np.frombuffer(b"".join(map(self._parts.__getitem__, tokens)), np.uint32)

    def _stem(self, regular_form: str) -> str:
        stem: str = self._stemmed(regular_form)
        return stem if stem.isascii() else fold(stem)

    def _pack_terms(self, token: str) -> bytes:
        if token.isalnum():
            return self._pack_term(token, True, "", "")
        if not token[0].isalnum() and token != "&":
            return _PUNCTUATION
        pieces = ["", *_JOINTS.split(token), ""]
        return b"".join(
            self._pack_term(pieces[at], at == 1, pieces[at - 1], pieces[at + 1])
            for at in range(1, len(pieces), 2)
            if pieces[at]
        )

    def _pack_term(self, word: str, opens: bool, joint_before: str, joint_after: str) -> bytes:
        form = form_of(word)
        regular_form = regular(form, self._language)
        stem, folded = self._stem(regular_form), form if form.isascii() else fold(form)
        # In a language without rules of inflection, the stem is the best guess at all four.
        own = second = third = root = stem
        if self._is_inflected:
            own = unaccented(regular_form)
            second, third, *_ = *noun_lemmas(regular_form, self._language), own, own
            root = adjective_root(form, self._language)
        case, is_numeral = letter_case(word), bool(_NUMERAL.fullmatch(word))
        return _PACK(
            checksum(stem) or 1,
            crc32(form.encode()),
            crc32(own.encode()),
            crc32(second.encode()),
            crc32(third.encode()),
            crc32(root.encode()),
            crc32(f"{folded[:5]}*".encode().translate(_COGNATE_LETTERS)),
            crc32(f"*{stem[-5:]}".encode()),
            min(len(word), 100),
            case,
            form in self._homographs,
            form in self._stop_words,
            opens,
            len(word) <= MAX_ACRONYM_LETTERS
            and case == LetterCase.UPPER
            and word.isalpha()
            and not is_numeral,
            is_numeral,
            joint_before == "-",
            joint_after == "-",
            folded.encode().translate(_COGNATE_LETTERS),
        )

    def _pack_parts(self, token: str) -> bytes:
        if len(token) < _SHORTEST_PART + 3:
            return b""
        stem = self._stem(regular(form_of(token), self._language))[-60:].encode()
        cuts = range(_SHORTEST_PART, min(len(stem) - 1, _LONGEST_PART))
        parts = [crc32(stem[:size]) for size in cuts] + [crc32(stem[-size:]) for size in cuts]
        return array("I", parts).tobytes()


lexicon = cache(Lexicon)
