"""Inflection, where a Snowball stem says too little or too much.

A stem joins `importation` to `important` as well as to `importations`. These rules only have to
tell the two apart among words that share a stem.
"""

import re

from keyco.keyphrases import fold

# A noun's endings of number and case, and what its dictionary form has in their place.
_NOUN_ENDINGS = {
    "en": [("'s", ""), ("ies", "y"), ("es", ""), ("s", "")],
    "fr": [("aux", "al"), ("s", ""), ("x", "")],
    "de": [
        *[("innen", "in"), ("sses", "s"), ("ssen", "s"), ("sse", "s")],
        *[("en", ""), ("es", ""), ("e", ""), ("n", ""), ("s", "")],
    ],
}
_BY_LAST_LETTER = {
    language: {end[-1]: [each for each in ends if each[0][-1] == end[-1]] for end, _ in ends}
    for language, ends in _NOUN_ENDINGS.items()
}
# Without an umlaut, `-er` derives a noun (`Musiker`), but for a closed class of plurals.
_GERMAN_ER_PLURAL = re.compile(
    r"(.*(?:[äöü]u?[^aeiouäöü]*|bild|brett|ei|feld|geist|geld|geschlecht|gesicht|kind|kleid|leib"
    r"|licht|lied|mitglied|nest|rind|schild|schwert|weib))ern?"
)
# An adjective's endings of gender, number and case, and the consonants that alternate before them.
_ADJECTIVE_ENDINGS = {
    "fr": re.compile(r"(?:(?<=a)(?:le?s?|ux)|(?<=i)(?:fs?|ves?)|(?<=([lnt]))\1es?|s?e?s?|x)$"),
    "de": re.compile(r"e[mnrs]?$"),
}
_LONGEST_ADJECTIVE_ENDING = 3

# The endings that give a word and its plural different stems, and what to read instead.
_IRREGULAR = {
    "en": {
        **{"yses": "ysis", "theses": "thesis", "gnoses": "gnosis", "crises": "crisis"},
        **{"women": "woman", "children": "child", "indices": "index", "matrices": "matrix"},
        **{"vertices": "vertex", "criteria": "criterion", "phenomena": "phenomenon"},
        **{"thesauri": "thesaurus", "corpora": "corpus", "spectra": "spectrum", "fungi": "fungus"},
        **{"automata": "automaton", "curricula": "curriculum", "nuclei": "nucleus"},
    },
    "fr": {"ail": "al", "ails": "als"},
}
_PATTERNS = {code: re.compile(f"(?:{'|'.join(ends)})$") for code, ends in _IRREGULAR.items()}


def regular(word: str, language: str) -> str:
    """Return a spelling that the stemmer takes to the same stem as the word's other number."""
    found = _PATTERNS[language].search(word) if language in _PATTERNS else None
    return word[: found.start()] + _IRREGULAR[language][found[0]] if found else word


def has_inflection_rules(language: str) -> bool:
    return language in _NOUN_ENDINGS


def unaccented(word: str) -> str:
    """Return a word without accents, but for a French participle's: `passé` is not `passe`."""
    if word.isascii():
        return word
    root, accent, ending = word.rpartition("é")
    return fold(root) + accent + ending if ending in ("", "e", "s", "es") else fold(word)


def noun_lemmas(word: str, language: str) -> list[str]:
    """Return the dictionary forms that a noun may be an inflection of, without accents."""
    may_be_plural = language == "de" and word.endswith(("er", "ern"))
    plural = _GERMAN_ER_PLURAL.fullmatch(word) if may_be_plural else None
    lemmas = [unaccented(plural[1])] if plural else []
    for end, new in _BY_LAST_LETTER[language].get(word[-1:], ()):
        if word.endswith(end):
            lemmas.append(unaccented(word[: -len(end)] + new))
    return lemmas


def adjective_root(word: str, language: str) -> str:
    """Return what all the forms of an adjective share."""
    endings = _ADJECTIVE_ENDINGS.get(language)
    ending = endings and endings.search(word, len(word) - _LONGEST_ADJECTIVE_ENDING)
    return unaccented(word[: ending.start()] if ending else word)
