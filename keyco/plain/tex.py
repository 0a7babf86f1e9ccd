"""TeX in a text. pylatexenc reads only the commands and formulas, since `%` and `$` are text."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from keyco.plain.edits import Edit

_INSIDE = r"(?:[^{}\\]|\\.|\{%s\}){0,400}"
_GROUP_CONTENT = _INSIDE % (_INSIDE % (_INSIDE % "[^{}]{0,400}"))
_TEX = re.compile(
    rf"""
    (?P<preamble>\\documentclass.{{0,600}}?\\begin\{{document\}}\s*|\s?\\end\{{document\}})
  | \$\$(?P<display>[^$]{{1,1000}})\$\$
  | \$(?P<inline>(?:[^$\\]|\\.){{1,400}})\$
  | \\begin\{{(?:equation|align|eqnarray)\*?\}}(?P<environment>.{{1,1000}}?)\\end\{{\w+\*?\}}
  | \\href\{{[^{{}}]{{0,400}}\}}\{{(?P<linked>[^{{}}]{{0,400}})\}}
  | \\[(\[](?P<bracketed>(?:[^\\]|\\[^()\[\]]){{1,1000}})\\[)\]]
  | \{{\\(?=[A-Za-z"'`^~=.]){_GROUP_CONTENT}\}}
  | \\["'`^~=.]\{{\\?[A-Za-z]\}} | \\['`^~](?:[A-Za-z]|\\i\b) | \\"[AOU] | (?<=\w)\\"[aeiouy]
  | \\[A-Za-z]+\*?(?:\[[^\[\]]{{0,80}}\])?(?:\{{{_GROUP_CONTENT}\}}){{1,3}}
    # After a letter or a colon, it is a path.
  | (?<![A-Za-z:\\])\\(?P<bare>[A-Za-z]+)
  | \\[%&$\#_{{}},;] | \\\\(?=\s)
    """,
    re.VERBOSE | re.DOTALL,
)
_FORMULAS = ("display", "inline", "environment", "bracketed")
_AMOUNT = re.compile(r" ?(?:[A-Z][A-Za-z]{0,2} ?)?[.,]?\d")
_TEX_SIGNS = re.compile(r"[\\^_{]")
_COMMAND_OR_BRACE = re.compile(r"\\[A-Za-z]*|[{}]")
_WORDS = re.compile(r"[\w+-]*|[A-Za-z-]{2,}(?: [A-Za-z-]{2,})+")
_WITHOUT_TEXT = (
    *("cite", "citep", "citet", "ref", "eqref", "cref", "autoref", "label"),
    *("today", "maketitle", "input", "include", "noindent", "em", "it", "bf", "rm", "sc", "tt"),
)


def tex_edits(text: str) -> Iterator[Edit]:
    if "\\" not in text and "$" not in text:
        return
    found = list(_fragments(text))
    # A lone backslash before an unknown name may be a slip of the keyboard.
    is_tex = not all(match["bare"] for match in found)
    for match in found:
        if formula := next(filter(None, match.group(*_FORMULAS)), ""):
            written = _formula(formula, after_digit=_before(match)[-1:].isdigit())
            yield Edit(*match.span(), written, is_formula=not _WORDS.fullmatch(written))
        elif match["preamble"] or match["linked"]:
            yield Edit(*match.span(), _converted(match["linked"] or ""))
        elif is_tex or _converter().latex_context.get_macro_spec(match["bare"]):
            yield Edit(*match.span(), _converted(match[0]))


def _fragments(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while match := _TEX.search(text, position):
        if match["inline"] and _is_between_prices(match):
            position = match.start() + 1
        else:
            position = match.end()
            yield match


def _is_between_prices(match: re.Match[str]) -> bool:
    """Tell whether two dollar signs stand for money, as in `$5 to $10` or `5 $ et 10 $`."""
    text, inside = match.string, match["inline"]
    opens_amount, closes_before_amount = _AMOUNT.match(inside), _AMOUNT.match(text, match.end())
    touches_amount = bool(closes_before_amount) and text[match.end()] != " "
    if _TEX_SIGNS.search(inside):
        return bool(opens_amount) and (inside[-1].isspace() or (touches_amount and " " in inside))
    return (
        inside != inside.strip()
        or touches_amount
        or _before(match)[-1:].isalnum()
        or (_before(match)[:1].isdigit() and " " in inside and inside[0] in ",.;:/)")
        or bool(opens_amount and re.search(r"[^\W\d]{2}", inside))
        or bool(re.search(r"[^\W\d]{3} [^\W\d]{3}", inside))
    )


def _before(match: re.Match[str]) -> str:
    """Return the two characters before a match."""
    return match.string[max(match.start() - 2, 0) : match.start()]


def _formula(source: str, *, after_digit: bool) -> str:
    """Return a formula on one line. An index joins its symbol, so that `CO$_2$` is `CO2`."""
    # Left alone, an operator's name would run into its operands: `nlogn`.
    source = re.sub(r"\\(log|ln|exp|sin|cos|tan|max|min|lim)(?![A-Za-z])", r"\\ \1\\ ", source)
    # The empty groups stand in for missing arguments, or the closing sign would be taken for one.
    written = _converted(f"${source}{{}}{{}}$") if "\\" in source else re.sub("[{}]", "", source)
    written = " ".join(written.replace("_", "").replace("^∘", "°").split())
    return written if after_digit else written.removeprefix("^")


@lru_cache(maxsize=4096)
def _converted(fragment: str) -> str:
    try:
        text: str = _converter().latex_to_text(re.sub(r"(?<!\\)%", r"\\%", fragment))
    # On a command that lacks its arguments, pylatexenc raises whatever error it runs into.
    except Exception:
        return _COMMAND_OR_BRACE.sub("", fragment.strip("$"))
    return re.sub(r"\s+", " ", text)


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    context = get_default_latex_context_db()
    macros = [
        *(MacroTextSpec(name, discard=True) for name in _WITHOUT_TEXT),
        *(MacroTextSpec(name, discard=False) for name in ("texttt", "textsf", "mbox", "url")),
        *(MacroTextSpec(name, name) for name in ("TeX", "LaTeX")),
    ]
    context.add_context_category("abstracts", macros=macros, prepend=True)
    return LatexNodes2Text(latex_context=context)
