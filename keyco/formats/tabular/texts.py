"""A table's columns of titles and abstracts, which may be in several languages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from keyco.formats.cleaning import given_abstract
from keyco.formats.entries import Columns
from keyco.formats.multilingual import describe
from keyco.formats.plain_text import title_and_abstract
from keyco.formats.tabular.cell_lists import unescaped
from keyco.formats.tabular.names import plain, stem_and_language
from keyco.formats.tabular.separators import is_from_solr


class RowTexts(NamedTuple):
    title: str
    abstract: str
    language: str
    other_versions: dict[str, list[str]]
    """The titles and abstracts that were not taken, as metadata."""


class TextFields:
    """Takes a row's title and abstract, in the wanted language if it has several."""

    def __init__(self, columns: Columns, wanted: str) -> None:
        self.wanted = wanted
        self.found = found = columns.found
        self.title_places = columns.roles.get("title", ())
        self.abstract_places = columns.roles.get("abstract", ())
        places = (*self.title_places, *self.abstract_places)
        self.languages = {place: stem_and_language(found[place])[1] for place in places}
        abstract = plain(columns.mapping.get("abstract", ""))
        self.whole_text = not self.title_places and abstract in ("text", "texte")

    def texts(self, cells: Sequence[str], stated_language: str) -> RowTexts:
        titles = [
            (self.languages[place], title)
            for place in self.title_places
            if cells[place]
            for title in _titles(cells[place], self.found[place])
        ]
        abstracts = {
            place: (self.languages[place], text)
            for place in self.abstract_places
            if (text := given_abstract(_abstract(cells[place], self.found[place])))
        }
        others = {}
        if len(titles) < 2 and len(abstracts) < 2:
            title_language, title = next(iter(titles), ("", ""))
            abstract_language, abstract = next(iter(abstracts.values()), ("", ""))
            language = stated_language or abstract_language or title_language
        else:
            title, abstract, language = describe(
                titles, [*abstracts.values()], self.wanted, stated_language
            )
            others["translations"] = [text for _, text in titles if text != title]
            for place, (_, text) in abstracts.items():
                if text not in abstract:
                    others[self.found[place]] = [text]
        if self.whole_text:
            title, abstract = title_and_abstract(abstract)
        return RowTexts(title, abstract, language, others)


def _titles(cell: str, column: str) -> list[str]:
    if is_from_solr(column):
        return [unescaped(title) for title in re.split(r"(?<!\\),(?=\D)(?! )", cell)]
    return cell.split("||") if column.startswith("dc") else [cell]


def _abstract(cell: str, column: str) -> str:
    if is_from_solr(column):
        return unescaped(cell)
    return cell.replace("||", "\n") if column.startswith("dc") else cell
