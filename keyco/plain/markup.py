"""HTML, JATS and MathML in a text.

An abstract is seldom a document that a parser could take: `a<b and c>d`, the grapheme `<a>` and
`<www.example.org>` are all text. So a tag counts only where it is well formed and has a closing
tag, a prefix or attributes.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from keyco.plain.edits import Edit

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
_TAG = re.compile(
    r"""<(?:
        (?P<unseen>(?:[\w-]+:)?(?:script|style|annotation|annotation-xml))(?:\s[^<>]*)?>
            (?:(?!</?(?P=unseen)[\s>]).)*</(?P=unseen)>
        # JATS gives a formula in TeX and again in MathML.
      | (?P<twin>(?:\w+:)?tex-math)(?:\s[^<>]*)?>
            (?:(?!</?(?P=twin)).)*</(?P=twin)>(?=\s*<(?:\w+:)?math\b)
      | !--(?:(?!<!--|-->).)*--> | !\[CDATA\[ | !DOCTYPE[^<>]*> | \?[a-z][^<>]*\?>
        # A tag that the end of the text cuts off.
      | /?(?:jats|mml):[^<>]*\Z
      | (?P<closing>/)?(?P<prefix>[a-z][a-z0-9]*:)?(?P<name>[a-z][a-z0-9_-]*)
            (?P<attributes>(?:\s+[a-z][\w:.-]*\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>=]+))*)
            \s*(?P<empty>/)?>
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_CDATA_END = re.compile(r"\]\]>")
_HEADING = re.compile(r"title|section-title|h[1-6]")
_BLOCK = re.compile(
    r"p|para|simple-para|div|sec|section|abstract|abstracttext|blockquote|disp-quote|pre|hr"
    r"|[uod]l|li|d[td]|list|list-item|table|t[rdh]|caption|" + _HEADING.pattern
)
_LINE_BREAK = re.compile("br|break")
_EMPHASIS = re.compile("i|b|em|strong|italic|bold")
_SUBSCRIPT = re.compile("sub|inf|subscript")
_SUPERSCRIPT = re.compile("sup|superscript")
_MATHML = re.compile(r"m(?:[inos]|row|text|su[bp]|subsup|style|multiscripts|prescripts)|none")
_WITHIN_A_WORD = re.compile(
    r"|u|s|a|sc|scp|span|font|small|big|tt|wbr|underline|monospace|roman|named-content"
    r"|styled-content|inline-formula|alternatives|tex-math|math|semantics|"
    + "|".join(each.pattern for each in (_EMPHASIS, _SUBSCRIPT, _SUPERSCRIPT, _MATHML))
)
_NEVER_CLOSED = ("p", "br", "hr", "li")

Tags = list[re.Match[str]]


def entity_edits(text: str) -> Iterator[Edit]:
    """Decode entities, however often they were escaped: `&amp;gt;` is `>`."""
    for match in _ENTITY.finditer(text):
        if match[1][0] == "#" or match[1] in html5:
            yield Edit(*match.span(), html.unescape(f"&{match[1]}").replace("\xa0", " "))
        elif match[0].startswith("&amp;"):
            yield Edit(match.start(), match.start(1), "&")


def tag_edits(text: str) -> Iterator[Edit]:
    """Replace each run of tags, with the white space around it, by the gap that it stands for."""
    if "<" not in text:
        return
    done = 0
    for run in _runs(text):
        start = done + len(text[done : run[0].start()].rstrip())
        done = run[-1].end()
        while text[done : done + 1].isspace():
            done += 1
        yield Edit(start, done, _gap(text, start, done, run) if start and done < len(text) else "")


def _runs(text: str) -> list[Tags]:
    """Group the tags that only white space parts."""
    found = list(_TAG.finditer(text))
    closed = {_name(tag) for tag in found if tag["closing"]}
    tags = [tag for tag in found if _is_markup(tag, closed)]
    if "<![CDATA[" in text:
        tags = sorted([*tags, *_CDATA_END.finditer(text)], key=re.Match.start)
    runs: list[Tags] = []
    for tag in tags:
        if not runs or text[runs[-1][-1].end() : tag.start()].strip():
            runs.append([tag])
        elif tag.start() >= runs[-1][-1].end():
            runs[-1].append(tag)
    return runs


def _name(tag: re.Match[str]) -> str:
    return (tag.groupdict().get("name") or "").lower()


def _is_markup(tag: re.Match[str], closed: set[str]) -> bool:
    name = _name(tag)
    # Without quotes, `a<b c=2>d` may as well be two inequalities.
    quoted = any(quote in (tag["attributes"] or "") for quote in "\"'")
    marked = tag["prefix"] or tag["empty"] or quoted
    if not name or marked or name in closed or name in _NEVER_CLOSED:
        return True
    # An element that a shortened text leaves open. The grapheme `<i>` opens no word.
    before, after = tag.string[tag.start() - 1 : tag.start()], tag.string[tag.end() : tag.end() + 1]
    opens_word = after.isalnum() and (len(name) > 1 or not before.isalnum())
    return opens_word and bool(_WITHIN_A_WORD.fullmatch(name))


def _gap(text: str, start: int, end: int, run: Tags) -> str:
    """Return what parts the text before a run of tags from the text after it."""
    names = list(map(_name, run))
    opened = [name for name, tag in zip(names, run, strict=True) if tag[0][1] != "/"]
    closed = [name for name, tag in zip(names, run, strict=True) if tag[0][1] == "/"]
    before, after = text[max(start - 4, 0) : start], text[end : end + 4]
    if any(map(_HEADING.fullmatch, closed)):
        return "\n" if before[-1] in ":.?!" else ":\n"
    if any(map(_BLOCK.fullmatch, names)):
        return "\n\n"
    if any(map(_LINE_BREAK.fullmatch, names)):
        return "\n" * min(len(names), 2)
    if any(map(_SUBSCRIPT.fullmatch, opened)) or all(map(_MATHML.fullmatch, names)):
        return ""
    if end - start > sum(len(tag[0]) for tag in run):
        return " "
    if any(map(_SUPERSCRIPT.fullmatch, opened)):
        # A power of ten, a note's number after a word, or a part of a symbol: `Ca2+`.
        return "^" if before[-1].isdigit() and not after[0].isalpha() else " " * _is_word(before)
    if not (before[-1].isalnum() and after[0].isalnum()):
        return ""
    # Crossref drops the spaces around a word in italics.
    emphasised = (_is_word(after) and any(map(_EMPHASIS.fullmatch, opened))) or (
        _is_word(before) and after[:2].isalpha() and any(map(_EMPHASIS.fullmatch, closed))
    )
    return " " if emphasised or not all(map(_WITHIN_A_WORD.fullmatch, names)) else ""


def _is_word(four: str) -> bool:
    """Tell whether four characters belong to a word rather than to a symbol."""
    return len(four) == 4 and four.isalpha() and four[1:].islower()
