"""What an abstract holds beside its subject: section labels and copyright notices."""

import re
from collections.abc import Iterator
from functools import cache

from keyco.suggestions import Span
from keyco.text.resources import BUNDLED

_CAPITAL = "[A-ZÀ-ÖØ-Þ]"
_YEAR = r"(?:19|20)\d\d\b"
_OPENING = re.compile(
    rf"""\.[)\]"”»]?\s*+(?:\(\d\)\s*+)?"""
    rf"""(?=({_CAPITAL}(?:[a-zß-ÿ]+|{_CAPITAL}*)|[(\[]|{_YEAR}|[^\0-~]))"""
)

_SECTIONS = frozenset((BUNDLED / "section_names").read_text("utf-8").split())
_QUALIFIERS = frozenset((BUNDLED / "section_qualifiers").read_text("utf-8").split())
_LABEL_WORDS = _SECTIONS | _QUALIFIERS
_FIRST_WORDS = _LABEL_WORDS - {"the", "and", "for", "of", "or", "la", "l", "de", "des", "du"}
_WHOLE_ABSTRACT = ("abstract", "summary", "résumé", "zusammenfassung", "resumen", "resumo")
_HEADING = re.compile(r"(?:[^\s.:]+ ){0,5}[^\s.:]+ ?:(?=\r?\n)")
_IN_CAPITALS = re.compile(rf"{_CAPITAL}{{4}}(?:{_CAPITAL}|[ ,/&()'-]){{1,60}}:")

_FEW_WORDS = re.compile(r"(?:[^\s.:]+ ){0,2}[^\s.:]+ ?:")
_CAPITALS_AND_COLON = re.compile(r":(?<=[A-Z]{3}:)")
# A label in capitals where the full stop before it is missing.
_RUN_ON = re.compile(r"(?<=[a-z\d)] )(?=([A-Z]{3,})[A-Z ,/&]{0,40}:)")

_NAMES = rf"(?:(?:{_CAPITAL}[\w.,&'’-]{{0,30}}|of|the|&)\ ){{1,8}}"
_SIGN = r"(?:[©ⓒⒸ]|\([cC]\))"
# Not that of a questionnaire's name, as in `SF-36©`.
_LONE_SIGN = re.compile(rf"©(?:\s?{_YEAR}|(?<=\s©)\s?{_CAPITAL})")
_NOTICE = re.compile(
    rf"""[(\[]?(?:
        [©ⓒⒸ] | \([cC]\)\s?(?:{_YEAR}(?!\s(?!by|the)[a-z])|The\ Author)
      | (?:Crown\ )?(?i:copyright):?\s?(?:{_SIGN}|\(?{_YEAR}|The\ Author)
      | Copyright\ of\ .{{1,200}}\ is\ the\ property
      | (?:Copyright|\([cC]\))\ (?:by\ the\ {_CAPITAL}|(?:by\ )?{_NAMES}{_YEAR}(?!\ [a-z]))
      | (?:{_YEAR}.{{0,80}}|{_NAMES})?
        (?i:all\ rights\ reserved|tous\ droits\ réservés|alle\ rechte\ vorbehalten)
      | (?:Published\ by|Publié\ par)\ (?:Elsevier|Oxford|(?:John\ )?Wiley|Springer|Informa|BMJ)
      | Published\ {_YEAR}\.\ This | This\ article\ is\ protected\ by\ copyright
      | This\ is\ an\ [Oo]pen[\ -][Aa]ccess\ article | (?i:PsycInfo\ Database\ Record)
      | ABSTRACT\ (?:FROM\ (?:AUTHOR|PUBLISHER)|TRUNCATED)
    )""",
    re.VERBOSE,
)
# Every notice holds one of these, and looking for them spares most texts the pattern.
_NOTICE_CUES = (
    "©",
    "ⓒ",
    "(c)",
    "right",
    "réserv",
    "vorbehalt",
    "publi",
    "access art",
    "psycinfo",
    "abstract ",
)
_CLAUSE = re.compile(r"(?:(?<!reserved\))[^.\n\]]|\.(?=[a-z0-9/])|\n(?=[a-z]))+\.*[)\]]?\s*")
_LEGAL_TERMS = re.compile(
    r"(?i)copyright|rights reserved|droits réservés|rechte vorbehalten|licen[cs]e|creative commons"
    r"|published by|publié par|on behalf of|permissions?\b|public domain|government work|re-?use\b"
    r"|this abstract may be abridged|no warranty is given|users (?:may print|should refer)"
)
_LOWER_CASE_WORD = re.compile(
    r"(?<![\w(./@'’-])(?!(?:of|the|and|for|by|et|al|de|des|du|la|und|für|part|authors?)\b)[a-z]{2}"
)


def boilerplate(title: str, abstract: str) -> list[Span]:
    """Return where the plain form of an abstract has section labels and copyright notices."""
    text = f"\n{abstract}"
    # A pattern that starts with one given character is found several times as fast.
    stopped = text.replace("\n", ".").replace("?", ".").replace("!", ".").replace(";", ".")
    openings = {match.end(): match[1] for match in _OPENING.finditer(stopped)}
    if _CAPITALS_AND_COLON.search(text):
        openings |= {match.start(): match[1] for match in _RUN_ON.finditer(text)}
    spans = [*_section_labels(title, text, openings), *_notices(text, list(openings))]
    return [(start - 1, end - 1) for start, end in spans]


def _section_labels(title: str, text: str, openings: dict[int, str]) -> list[Span]:
    """Find the labels among the sentences' openings, which are given with their first words.

    `Methods:`, `METHODS` and a short line that ends in a colon leave no doubt. `Design Patterns`
    and `ADHD:` may be subjects, so their like count only in an abstract with other labels.
    """
    certain: list[Span] = []
    unmarked: list[Span] = []
    for start, word in openings.items():
        # One label may follow another: `Abstract Background: …`.
        while word.casefold() in _FIRST_WORDS and (label := _label_pattern().match(text, start)):
            name = label["name"]
            if label["mark"] is not None or (name.isupper() and not text.isupper()):
                certain.append(label.span())
            elif start == 1 and word.casefold() in _WHOLE_ABSTRACT:
                if word.casefold() in title.casefold():
                    break
                certain.append(label.span())
            else:
                unmarked.append(label.span())
            start = label.end()
    if ":\n" in text or ":\r" in text:
        lines = (start for start in openings if text[start - 1] == "\n")
        certain += [match.span() for start in lines if (match := _HEADING.match(text, start))]
    if len({text[start:end] for start, end in (*certain, *unmarked)}) < (2 if certain else 3):
        return certain
    others = (
        _IN_CAPITALS.match(text, start)
        or (word.casefold() in _FIRST_WORDS and _FEW_WORDS.match(text, start))
        for start, word in openings.items()
    )
    return [*certain, *unmarked, *(match.span() for match in others if match)]


@cache
def _label_pattern() -> re.Pattern[str]:
    """Match a section's name with its mark, or else with a capital after it."""
    sections, words = ("|".join(sorted(each)) for each in (_SECTIONS, _LABEL_WORDS))
    joint = r"(?:\(s\))?(?:,? | ?[/&] ?|['’-])"
    return re.compile(
        rf"(?P<name>(?={_CAPITAL})(?i:(?:(?:{words}){joint}){{0,7}}(?:{sections})(?:\(s\))?))"
        rf"(?:(?P<mark>\s?:|\.(?=\s)|\s?[–—]|\s-+\s|[.-]-+(?={_CAPITAL})"
        rf"|(?= ?\r?\n\s*{_CAPITAL}))\s*"
        rf"| (?={_CAPITAL}|\d)|(?<!{_CAPITAL})(?={_CAPITAL})|(?={_CAPITAL}[a-z]))"
    )


def _notices(text: str, openings: list[int]) -> Iterator[Span]:
    lowered = text.lower()
    if not any(cue in lowered for cue in _NOTICE_CUES):
        return
    starts = [start for start in openings if _NOTICE.match(text, start)]
    end = 0
    for start in sorted([*starts, *(match.start() for match in _LONE_SIGN.finditer(text))]):
        if start >= end:
            end = _notice_end(text, start)
            yield start, end


def _notice_end(text: str, start: int) -> int:
    """Follow a notice over full stops, as long as it only has names and legal terms."""
    end = start
    while clause := _CLAUSE.match(text, end):
        prose = not _LEGAL_TERMS.search(clause[0]) and _LOWER_CASE_WORD.search(clause[0])
        if prose and end > start:
            break
        if prose and start == 1:
            # Scopus runs a leading notice into the first sentence, which has the last capital.
            capitals = re.finditer(rf"\s(?={_CAPITAL})", clause[0][: prose.start()])
            return start + max((each.start() for each in capitals), default=prose.start())
        end = clause.end()
    return end
