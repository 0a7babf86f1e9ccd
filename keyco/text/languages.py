"""Languages: the ways that files name them, and those that keyco can stem."""

import re
from functools import lru_cache

from keyco.keyphrases import fold

# ISO 639-1, then Snowball's name, ISO 639-2 (both forms) and other names found in catalogues.
_NAMES = """
ar arabic ara
ca catalan cat
da danish dan dansk
de german ger deu deutsch allemand
el greek gre ell
en english eng anglais englisch
es spanish spa espanol espagnol
et estonian est
eu basque baq eus
fi finnish fin suomi
fr french fre fra francais franzosisch
ga irish gle
hi hindi hin
hu hungarian hun magyar
hy armenian arm hye
id indonesian ind
it italian ita italiano italien
lt lithuanian lit
ne nepali nep
nl dutch dut nld nederlands
no norwegian nor nb nob norsk
pt portuguese por portugues
ro romanian rum ron
ru russian rus
sr serbian srp
sv swedish swe svenska
ta tamil tam
tr turkish tur
yi yiddish yid
"""
_ROWS = [line.split() for line in _NAMES.strip().splitlines()]
_CODES = {name: row[0] for row in _ROWS for name in row}
# ISO 639's codes for no language in particular, and codes that tables use for an empty cell.
_NO_LANGUAGE = {"mis", "mul", "und", "zxx", "na", "nan", "nil", "unk"}

LANGUAGES = {row[0]: row[1] for row in _ROWS}
"""The Snowball stemmer of each language code."""
UNSTEMMED = "und"
"""Stands for every other language. Its words count as they are written."""


def language_code(name: str) -> str:
    """Return `fr` for `fre`, `fr-CA` or `Français`, and nothing for an unknown language."""
    return _CODES.get(re.split("[-_]", fold(name))[0], "")


@lru_cache(maxsize=256)
def stated_language(field: str) -> str:
    """Return the shortest ISO 639 code of the first language that a field names, of any."""
    name = re.split(r"[;,./(|]", field.strip())[0].strip()
    word = name.partition(" ")[0]
    if (code := language_code(word)) or not name:
        return code
    from iso639 import Lang, is_language

    # In "Old Norse" the first word is no code, though there is one like it.
    tag = "" if word.istitle() and word != name else re.split("[-_]", word)[0].lower()
    for candidate in (tag, name.title()):
        if candidate.lower() in _NO_LANGUAGE:
            break
        if is_language(candidate):
            language = Lang(candidate)
            return language.pt1 or language.pt3 or language.pt2b or language.pt5
    return ""


def english_name(code: str) -> str:
    """Return a language's name in ISO 639, or else the code itself."""
    from iso639 import Lang, is_language

    return Lang(code).name if is_language(code) else code


def bibliographic_code(code: str) -> str:
    """Return a language's code in ISO 639-2/B, which MARC uses, or else `und`."""
    from iso639 import Lang, is_language

    return (is_language(code) and Lang(code).pt2b) or "und"


@lru_cache(maxsize=256)
def analysis_language(name: str) -> str:
    """Return the code under which a text in this language is analysed."""
    return language_code(name) or UNSTEMMED
