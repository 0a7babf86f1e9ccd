"""What stays of a stored description when files that are not the whole thesaurus add to it."""

from collections.abc import Collection

from keyco.thesauri.concepts import LINKS, Text, is_concept, text_of, texts_of
from keyco.thesauri.statements import (
    PREFERRED,
    Description,
    Statement,
    Statements,
    language_of,
    ordered,
)


class Revision:
    """Some files' descriptions, which overrule stored statements only where they speak.

    A concept is *restated* if it has a preferred label in one language both before and now. Then:

    - its texts of one kind and language replace the stored ones of that kind and language;
    - a link goes if the files describe its other end too, and state links of that kind.

    All else is only added, so that the parts of a thesaurus can come in any order.
    """

    def __init__(self, descriptions: Collection[Description], language: str) -> None:
        self._language = language
        self._concepts = {subject for subject, said in descriptions if is_concept(said)}
        predicates = {each.predicate for _, said in descriptions for each in said}
        self._links = predicates.intersection(LINKS)

    def applied(self, stored: Statements, new: Statements) -> Statements:
        old_labels, new_labels = texts_of(stored)[PREFERRED], texts_of(new)[PREFERRED]
        shared = set(map(self._slot, old_labels)) & set(map(self._slot, new_labels))
        if not (shared and is_concept(stored) and is_concept(new)):
            return ordered(stored + new)
        # A list of labels that repeats one of `fr-FR` and `fr-CA` does not overrule the other.
        known = {(self._slot(label), label.text) for label in old_labels}
        texts = {each: text for each in new if (text := text_of(each))}
        slots = {
            self._slot(text)
            for text in texts.values()
            if (self._slot(text), text.text) not in known
        }
        added = (each for each in new if each not in texts or self._slot(texts[each]) in slots)
        return ordered([*(each for each in stored if self._stays(each, slots)), *added])

    def _stays(self, statement: Statement, slots: Collection[tuple[str, str]]) -> bool:
        if text := text_of(statement):
            return self._slot(text) not in slots
        return not (statement.predicate in self._links and statement.value in self._concepts)

    def _slot(self, text: Text) -> tuple[str, str]:
        return text.predicate, language_of(text.tag) or self._language
