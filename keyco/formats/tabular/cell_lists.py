"""Several keyphrases, or their URIs, in one cell of a table."""

import ast
import csv
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress

from keyco.errors import KeycoError
from keyco.formats.annif import listed_uris
from keyco.messages import Message

SOLR = r"(?<!\\),"
"""The separator in Solr's lists: a comma, unless a backslash makes it part of a value."""
PRINTED = "[]"
"""The separator of a list as Python, NumPy, JSON, R or PostgreSQL prints it."""
# What R, pandas, databases and people write for a missing value. Case counts: `Na` is sodium.
PLACEHOLDERS = frozenset(
    (
        *("NA", "<NA>", "N/A", "n/a", "NaN", "nan", "NaT", "None", "NULL", "null", r"\N", "-", "–"),
        *("N.A.", "n.a."),
        *("[]", "{}", "()", "set()", "list()", "character(0)"),
        *("[No author name available]", "[Anonymous]"),
    )
)

_STRING = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
_OF_STRINGS = re.compile(
    rf"(?:[\[{{]|(?:c|list)?\()\s*+(?>(?:(?:{_STRING}|NA|None|nan|null)[,\s]*+)+)[\]}})]", re.DOTALL
)
_BRACKETED = re.compile(r"\[([^\[\]]*)\]|\{([^{}]*)\}")
_NESTED = re.compile(r"""\[\s*[\[{(]\s*['"]""")


def unescaped(text: str) -> str:
    """Return a value of Solr's without its backslashes."""
    return text.replace("\\,", ",")


def joined(items: Iterable[str]) -> str:
    """Put a list in one cell. An item that holds a semicolon or starts with a quote is quoted."""
    return "; ".join(
        '"{}"'.format(item.replace('"', '""')) if re.search('^"|;', item) else item
        for item in items
    )


def are_printed_lists(cells: Sequence[str]) -> bool:
    quoted = any(_OF_STRINGS.fullmatch(cell) or _NESTED.match(cell) for cell in cells)
    return quoted or (bool(cells) and all(_BRACKETED.fullmatch(cell) for cell in cells))


def split(cell: str, separator: str) -> list[str]:
    """Undo `joined`, or its like with another separator. A line break separates too."""
    if separator == SOLR:
        return list(map(unescaped, re.split(SOLR, cell)))
    if separator == PRINTED:
        return _printed(cell)
    items = []
    for line in filter(None, cell.splitlines()):
        pieces = line.split(separator)
        if '"' in line and len(separator) == 1:
            with suppress(csv.Error, ValueError):
                reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
                pieces = next(reader)
        items += pieces
    return items


def _printed(cell: str) -> list[str]:
    if _OF_STRINGS.fullmatch(cell):
        return [_string(each) for each in re.findall(_STRING, cell, re.DOTALL)]
    if _NESTED.match(cell):
        raise KeycoError(
            Message(
                "the cell {cell}… holds a nested list, not a list of keyphrases", cell=cell[:40]
            )
        )
    match = _BRACKETED.fullmatch(cell)
    # R prints a list of one as its only item.
    return split(match[1] or match[2] or "", ",") if match else split(cell, ";")


def _string(quoted: str) -> str:
    if "\\" in quoted:
        with suppress(ValueError):
            return str(json.loads(quoted))
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(quoted))
    return quoted[1:-1]


def paired(labels: Sequence[str], cell: str, separator: str) -> list[tuple[str, str]]:
    """Give labels the URIs that a cell lists as it does them, after semicolons, or spaces."""
    if not cell:
        return [(label, "") for label in labels if label.strip()]
    if are_printed_lists([cell]):
        separator = PRINTED
    elif ";" in cell or separator == PRINTED or (separator == "," and len(labels) == 1):
        separator = ";"
    uris = split(cell, separator)
    if len(uris) == 1 and len(labels) != 1:
        uris = [uri for _, uri in listed_uris(cell)]
    if labels and len(uris) != len(labels):
        raise KeycoError(
            Message(
                "it has {labels} keyphrases but {uris} URIs", labels=len(labels), uris=len(uris)
            )
        )
    return list(zip(labels or [""] * len(uris), uris, strict=True))
