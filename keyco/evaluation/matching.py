"""When a suggested phrase counts as a reference keyphrase, and when a text holds a phrase.

Phrases match when their lower-cased, Snowball-stemmed words are equal, as in DEFT-2016. This is
apart from `keyco.text` on purpose: a change to the methods' analysis must not move the yardstick.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer

from keyco.keyphrases import composed
from keyco.text.languages import LANGUAGES

_WORD = re.compile(r"\w+")


def match_key(phrase: str, language: str) -> str:
    """Return what two phrases share if one is right for the other."""
    return " ".join(map(_stemmer(language), _lower(phrase).split()))


def spaced_stems(text: str, language: str) -> str:
    """Return the stems without punctuation, spaced so that `in` finds whole words only."""
    return f" {' '.join(map(_stemmer(language), _WORD.findall(_lower(text))))} "


def _lower(text: str) -> str:
    return composed(text).lower().replace("’", "'")


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    # Published figures use NLTK's stemmers, which differ a little from today's Snowball.
    from nltk.stem.snowball import SnowballStemmer

    name = LANGUAGES[language]
    in_nltk = name in SnowballStemmer.languages
    stem = SnowballStemmer(name).stem if in_nltk else Stemmer.Stemmer(name).stemWord
    return lru_cache(maxsize=200_000)(stem)
