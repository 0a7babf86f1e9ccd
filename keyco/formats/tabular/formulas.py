"""Keeping a spreadsheet from running a cell's text as a formula."""

import re

# A spreadsheet that expects semicolons starts a cell after each, whatever the quotes.
_START = r"(?:^(?={0}(?:[\t\r]|\s*[-=+@＝＋－＠]))|(?<=;)(?={0}[-=+@]))"
_UNSAFE = re.compile(_START.format("'*"))
_GUARD = re.compile(_START.format("'+") + "'")
_CONSTANT = re.compile(r'="([^"]*)"')


def guarded(cell: str) -> str:
    """Put an apostrophe wherever a formula could start."""
    return _UNSAFE.sub("'", cell)


def unguarded(cell: str) -> str:
    """Undo `guarded`, and the `="007"` with which other programs keep a number as text."""
    if constant := _CONSTANT.fullmatch(cell):
        return constant[1]
    return _GUARD.sub("", cell) if cell.startswith("'") or ";'" in cell else cell
