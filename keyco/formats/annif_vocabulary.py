"""Annif's vocabularies: TSV (URI, label, notation), and CSV with `uri` and `label_LANGUAGE`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from keyco.errors import KeycoError
from keyco.formats import label_list
from keyco.formats.cleaning import as_uri, is_uri
from keyco.formats.entries import ReadOptions, Refusal, Unreadable, at_line
from keyco.formats.files import File
from keyco.formats.tabular.delimited import DELIMITERS, rows
from keyco.formats.tabular.headers import HEADER_WITHIN
from keyco.formats.tabular.names import plain
from keyco.formats.tabular.rows import Row
from keyco.formats.vocabularies import VocabularyEntry, listed
from keyco.messages import Message

_TSV_COLUMNS = ("uri", "label", "notation")
_BRACKETED = re.compile(r"<\w+:[^\s>]+>")


def read(file: File, options: ReadOptions) -> Iterator[VocabularyEntry | Refusal]:
    for separator in sorted(DELIMITERS):  # The tab first, since labels hold commas
        if table := _table(file, separator):
            return _concepts(*table, file, options.language)
    if all(len(row.cells) < 2 for s in ",;\t" for row in islice(rows(file, s), 1)):
        return label_list.read(file, options)
    raise Unreadable(
        Message("it has no uri and label columns, and is not a list of labels"), at_line(1)
    )


def _table(file: File, separator: str) -> tuple[Sequence[str], Iterator[Row]] | None:
    """Return the names of the columns and the rows under them, if this separator shows any."""
    filled = (row for row in rows(file, separator) if not row.is_empty)
    above: list[str] = []
    for row in islice(filled, HEADER_WITHIN):
        names = [name.strip().lower() for name in row.cells]
        if "uri" in names and any(_label_language(name) is not None for name in names):
            return names, filled
        if len(names) > 1 and (as_uri(names[0]) or _BRACKETED.fullmatch(names[0])):
            if len(above) == len(names) > 2 and _label_language(above[1]) is None:
                raise Unreadable(
                    Message(
                        "its header names no column of labels, such as skos:prefLabel@fr or"
                        " label_fr"
                    )
                )
            return _TSV_COLUMNS, chain([row], filled)
        if len(names) == 2 and as_uri(names[1]):
            return ("label", "uri"), chain([row], filled)
        above = list(filter(None, names))
    return None


def _concepts(
    names: Sequence[str], table: Iterator[Row], file: File, language: str
) -> Iterator[VocabularyEntry | Refusal]:
    for row in table:
        cells = dict(zip(names, row.cells, strict=False))
        least = 2 if names is _TSV_COLUMNS else len(names)
        if row.unended and (row.fault or len(row.cells) < least):
            raise Unreadable(Message("the file breaks off in this row"), at_line(row.number))
        try:
            if row.fault or (names is not _TSV_COLUMNS and any(row.cells[len(names) :])):
                raise KeycoError(row.fault or Message("it has more cells than the header"))
            yield _concept(cells, at_line(row.number), language)
        except KeycoError as error:
            yield file.refusal(at_line(row.number), error)


def _concept(cells: dict[str, str], position: str, language: str) -> VocabularyEntry:
    uri = cells.get("uri", "").strip().removeprefix("<").removesuffix(">")
    if uri and not is_uri(uri):
        raise KeycoError(Message("{uri!r} is not a URI", uri=uri[:80]))
    labels = [
        (tag or language, text)
        for name, text in cells.items()
        if (tag := _label_language(name)) is not None and text.strip()
    ]
    return listed(position, uri, labels, cells.get("notation", ""))


@lru_cache(maxsize=256)
def _label_language(name: str) -> str | None:
    """Return the language of a column of labels, which may be empty; None for other columns."""
    if label_list.is_heading(name):
        return ""
    return name[len("label_") :] if plain(name).startswith("label") else None
