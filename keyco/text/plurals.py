"""Plurals, where a Snowball stem says too little or too much."""

import re

_ENDINGS = {"fr": ("es", "s", "x", "e"), "de": ("en", "es", "e", "n", "s")}
_ENGLISH_ENDINGS = "ies", "es", "s", "e", "y"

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


def without_ending(word: str, language: str) -> str:
    """Return what a word shares with its plural, but not with the words derived from it."""
    for ending in _ENDINGS.get(language, _ENGLISH_ENDINGS):
        if word.endswith(ending) and len(word) - len(ending) > 2:
            return word[: -len(ending)]
    return word
