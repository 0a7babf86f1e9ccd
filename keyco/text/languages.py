"""The languages that keyco can stem, and the ways that files name them."""

import re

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

LANGUAGES = {row[0]: row[1] for row in _ROWS}
"""The Snowball stemmer of each language code."""


def language_code(name: str) -> str:
    """Return `fr` for `fre`, `fr-CA` or `Français`, and nothing for an unknown language."""
    return _CODES.get(re.split("[-_]", fold(name))[0], "")
