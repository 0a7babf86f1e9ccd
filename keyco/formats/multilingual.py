"""Choosing one language from a record that has several."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from keyco.text.languages import language_code

T = TypeVar("T")

Versions = Sequence[tuple[str, str]]
"""Texts, each after its language tag, which may be empty."""


def in_language(versions: Versions, *wanted: str) -> tuple[str, list[str]]:
    """Return one language, with all its texts.

    That is the first wanted language; failing it, the untagged texts; then the other wanted
    languages, and last the first language given.
    """
    texts: dict[str, list[str]] = {}
    for tag, text in versions:
        if text.strip():
            texts.setdefault(language_of(tag), []).append(text)
    stated = [language_of(tag) for tag in wanted if tag]
    language = next((tag for tag in (*stated[:1], "", *stated[1:], *texts) if tag in texts), "")
    return language, texts.get(language, [])


def describe(
    titles: Versions, abstracts: Versions, wanted: str, stated: str
) -> tuple[str, str, str]:
    """Return a record's title, abstract and language, in the wanted or else the stated one."""
    title_language, title = in_language(titles, wanted, stated)
    abstract_language, paragraphs = in_language(abstracts, wanted, title_language, stated)
    languages = (abstract_language, title_language, language_of(stated))
    language = wanted if wanted and wanted in languages[:2] else next(filter(None, languages), "")
    return next(iter(title), ""), "\n".join(dict.fromkeys(paragraphs)), language


def by_scheme(subjects: Iterable[tuple[str, str, T]], *wanted: str) -> dict[str, list[T]]:
    """Group (scheme, language tag, subject) triples. Translations stay apart, as `scheme@en`."""
    tagged = [(scheme, language_of(tag), subject) for scheme, tag, subject in subjects]
    tags = [tag for _, tag, _ in tagged]
    stated = [tag for tag in wanted if tag] or tags
    language = stated[0] if stated else ""
    if language not in tags and "" not in tags:
        language = next((tag for tag in stated if tag in tags), language)
    groups: dict[str, list[T]] = {}
    for scheme, tag, subject in tagged:
        groups.setdefault(scheme if tag in ("", language) else f"{scheme}@{tag}", []).append(
            subject
        )
    return groups


@lru_cache(maxsize=256)
def known_language(name: str) -> str:
    """Return the code of the first language that a field names, as in `English; French`."""
    return language_code(re.split(r"[;,./(\s]", name.strip())[0])


@lru_cache(maxsize=256)
def language_of(tag: str) -> str:
    """Return a tag's language code. The tag of a language that keyco cannot stem stays as it is."""
    return known_language(tag) or ("" if tag.lower() in ("und", "*") else tag.lower())
