"""Telling a corrected text from a different work's, when both come under one id.

A false match overwrites a record, and a false refusal only asks its user. So doubt refuses.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import islice

from rapidfuzz.distance import OSA, Indel

from keyco.keyphrases import fold
from keyco.plain import plain
from keyco.records import Record
from keyco.text.identification import identify_language
from keyco.text.resources import stop_words

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+[+#]*")
_SUBTITLE = re.compile(r"[:;=：]|[.?!]\s|\s[-–—/]+\s|[(\[](?=[^()\[\]]*[)\]]\.?\s*$)")
_NUMERAL = re.compile(r"\d+|(?=.)x{0,3}(ix|iv|v?i{0,3})")
_STEM = 6
_PLACEHOLDERS = frozenset(
    "a abstract available de disponible n na nan no non none not null pas resume".split()  # noqa: SIM905
)

_NEGATIONS = frozenset("no non not sans ohne nicht without".split())  # noqa: SIM905
_ANSWERS = frozenset(
    """addendum antwort comment commentaire commentary comments correction corrigendum erratum
    erwiderung kommentar rejoinder reply reponse response retraction review rezension""".split()  # noqa: SIM905
)
"""Added to a title, these name another work, which is about the first."""
_FUNCTION_WORDS = (
    frozenset(fold(word) for language in ("de", "en", "fr") for word in stop_words(language))
    - _NEGATIONS
    - _ANSWERS
)
_RECURRING = _ANSWERS | frozenset(
    """abstracts annual annuel article articles author authors avant bericht board book books
    chair chairs chief committee compte conference contents contributors editor editorial editors
    einleitung foreword general guest hommage index introduction issue jahresbericht lecture
    letter letters meeting message news note notes numero preface presentation president
    proceedings program propos rapport rendu rendus report reviews section series special table
    vorwort welcome""".split()  # noqa: SIM905
)
"""The words of titles that a journal uses in every issue."""

_DISTINCTIVE = 3
"""A title with this many words of its own is unlikely to be another work's by chance."""
_SUBSTANTIAL = 15
"""Abstracts with this many content words, and few in common, speak of different things."""


class Likeness(IntEnum):
    """How two titles compare, or two abstracts."""

    DIFFERENT = 0
    SIMILAR = 1
    """The shorter shares half of its content words with the other."""
    EDITED = 2
    EQUAL = 3
    """Apart from case, accents, punctuation and markup."""


def is_correction(old: Record, new: Record) -> bool:
    """Tell whether two records are of one work. A field that either lacks says nothing."""
    has_abstracts = says_something(old.abstract) and says_something(new.abstract)
    abstracts = compare_abstracts(old.abstract, new.abstract) if has_abstracts else None
    if not (old.title.strip() and new.title.strip()):
        if abstracts is None:
            return compare_abstracts(old.text, new.text) >= Likeness.SIMILAR
        return abstracts >= Likeness.EDITED
    titles = compare_titles(old.title, new.title)
    if titles < Likeness.EDITED:
        return titles == Likeness.SIMILAR and abstracts == Likeness.EQUAL
    own_words = min(_own_words(old.title), _own_words(new.title))
    distinctive = titles == Likeness.EQUAL and own_words >= _DISTINCTIVE
    if abstracts is None:
        # Many works are called "Heart failure", with one subtitle or another.
        if own_words < _DISTINCTIVE and not _retyped(_words(old.title), _words(new.title)):
            return False
        return distinctive or _disagreements(old, new) <= bool(own_words)
    if abstracts >= Likeness.EDITED:
        return True
    if not own_words or _disagreements(old, new):
        return False
    return abstracts == Likeness.SIMILAR or (
        distinctive and not _comparable(old.abstract, new.abstract)
    )


def says_something(abstract: str) -> bool:
    """Tell an abstract from an empty one, and from a placeholder such as `Not available`."""
    return len(abstract.strip()) > 100 or not _PLACEHOLDERS.issuperset(_words(abstract))


def have_nothing_in_common(old: Record, new: Record) -> bool:
    """Tell whether two texts are beyond doubt those of different works."""
    first, second = (
        [
            [word for word in _words(text) if word not in _RECURRING]
            for text in (r.title, r.abstract)
        ]
        for r in (old, new)
    )
    return all(_overlap(these, those) < 0.5 for these, those in zip(first, second, strict=True))


def compare_titles(old: str, new: str) -> Likeness:
    """Titles are *edited* by typing errors, function words or a subtitle, never by a number."""
    first, second = _words(old), _words(new)
    if _numbers(first) != _numbers(second):
        return Likeness.DIFFERENT
    if "".join(first) == "".join(second):
        return Likeness.EQUAL if first or old == new else Likeness.DIFFERENT
    if _retyped(first, second):
        return Likeness.EDITED
    if (set(first) ^ set(second)) & (_ANSWERS | _NEGATIONS):
        return Likeness.DIFFERENT
    if _subtitled(old, new) or _subtitled(new, old):
        return Likeness.EDITED
    mains = (_words(_SUBTITLE.split(title, maxsplit=1)[0]) for title in (old, new))
    similar = min(_overlap(first, second), _overlap(*mains)) >= 0.5
    return Likeness.SIMILAR if similar else Likeness.DIFFERENT


def compare_abstracts(old: str, new: str) -> Likeness:
    if old == new or (first := _words(old)) == (second := _words(new)):
        return Likeness.EQUAL
    overlap = _overlap(first, second)
    if overlap >= 0.8 or _retyped(first, second):
        return Likeness.EDITED
    return Likeness.SIMILAR if overlap >= 0.5 else Likeness.DIFFERENT


def _disagreements(old: Record, new: Record) -> int:
    """Count, of the authors and the year, those that both records state and share nothing of."""
    count = 0
    for name in ("authors", "year"):
        these, those = (
            {word for word in _words(" ".join(each.metadata.get(name, ()))) if len(word) > 1}
            for each in (old, new)
        )
        count += bool(these and those and not these & those)
    return count


def _comparable(old: str, new: str) -> bool:
    """Tell whether abstracts of one work would share words: a note or a translation need not."""
    if min(len(_content(_words(text))) for text in (old, new)) < _SUBSTANTIAL:
        return False
    return len({identify_language(old), identify_language(new)} - {""}) < 2


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(plain(text)))


def _numbers(words: Sequence[str]) -> list[str]:
    return [word for word in words if _NUMERAL.fullmatch(word)]


def _own_words(title: str) -> int:
    words = set(_words(title)) - _FUNCTION_WORDS - _RECURRING
    return sum(not _NUMERAL.fullmatch(word) for word in words)


def _content(words: Sequence[str]) -> set[str]:
    """Return the content words, by their beginnings."""
    return {word[:_STEM] for word in words if word not in _FUNCTION_WORDS}


def _overlap(first: Sequence[str], second: Sequence[str]) -> float:
    """Return the share of the shorter text's content words that the other has too."""
    these, those = _content(first), _content(second)
    return len(these & those) / max(min(len(these), len(those)), 1)


def _subtitled(bare: str, full: str) -> bool:
    """Tell whether a title is another with a subtitle added."""
    words = _words(bare)
    marks = islice(_SUBTITLE.finditer(full), 5)
    return _own_words(bare) > 0 and any(_retyped(words, _words(full[: m.start()])) for m in marks)


def _retyped(first: Sequence[str], second: Sequence[str]) -> bool:
    """Tell whether all that differs is function words, and one keystroke in longer words."""
    start = other = 0
    for same in Indel.opcodes(first, second).as_matching_blocks():
        if not _is_slip(first[start : same.a], second[other : same.b]):
            return False
        start, other = same.a + same.size, same.b + same.size
    return True


def _is_slip(gone: Sequence[str], come: Sequence[str]) -> bool:
    joined = "".join(gone), "".join(come)
    if joined[0] == joined[1]:
        return True
    if _FUNCTION_WORDS.issuperset((*gone, *come)):
        # One letter for another numbers a series: "Part A", "Part D".
        return not len(joined[0]) == len(joined[1]) == 1
    return all(
        max(len(old), len(new)) >= 4 and OSA.distance(old, new, score_cutoff=1) <= 1
        for old, new in (zip(gone, come, strict=True) if len(gone) == len(come) else [joined])
    )
