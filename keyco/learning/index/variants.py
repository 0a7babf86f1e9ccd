"""The ways that a text may write a keyphrase."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from keyco.keyphrases import Keyphrase, fold, label_key
from keyco.plain import plain
from keyco.text.languages import analysis_language
from keyco.text.terms import lexicon
from keyco.text.tokens import tokenize

_QUALIFIER = re.compile(r"\s*[(\[<].*")


class LabelVariant(NamedTuple):
    text: str
    synonym: bool
    shortened: bool = False
    """Whether a qualifier was left off."""


def variants_of(keyphrase: Keyphrase, language: str, *, is_foreign: bool) -> Iterator[LabelVariant]:
    """Yield its preferred label first.

    A text has `Fer`, not `Fer (métal)`, and `experimental neoplasms`, not the inverted heading
    `Neoplasms, Experimental`. A title in capitals has `ANTIQUITE`, whose stem is not that of
    `Antiquité`.
    """
    labels = dict.fromkeys(map(plain, _labels(keyphrase, language, is_foreign)))
    names = [LabelVariant(label, synonym=at > 0) for at, label in enumerate(labels)]
    names += [
        LabelVariant(short, name.synonym, shortened=True)
        for name in names
        if (short := _QUALIFIER.sub("", name.text)) != name.text
    ]
    names += [
        name._replace(text=" ".join(reversed(name.text.split(", "))))
        for name in names
        if ", " in name.text and not _QUALIFIER.search(name.text)
    ]
    yield from names
    for name in names:
        text = name.text
        if not text.isascii() and _stems(text, language) != _stems(fold(text), language):
            yield name._replace(text=fold(text))


def translations_of(keyphrase: Keyphrase, language: str) -> list[str]:
    """Return those that count for a text which is analysed in this language, preferred first."""
    found = (t for t in keyphrase.translations if analysis_language(t.language) == language)
    return [each.text for each in sorted(found, key=lambda t: (not t.preferred, t.text))]


def _labels(keyphrase: Keyphrase, language: str, is_foreign: bool) -> list[str]:
    """Labels in the domain's language count in any, since names and loan words cross languages.

    But where the keyphrase has a translation, their single words do not: `Four` is an oven.
    """
    labels = [keyphrase.label, *sorted(keyphrase.synonyms, key=label_key)]
    if is_foreign and (translations := translations_of(keyphrase, language)):
        shared = (each for each in labels if " " in _QUALIFIER.sub("", each) or each.isupper())
        return [*translations, *shared]
    return labels


def _stems(label: str, language: str) -> bytes:
    return lexicon(language).terms(tokenize(label, language))["stem"].tobytes()
