"""The names of subject schemes: their codes, and what they say about who chose the subjects."""

import re
from functools import lru_cache

from keyco.keyphrases import fold

UNSPECIFIED = "unspecified"
"""The scheme of subjects that name none."""

_AUTHORS = re.compile(r"author(?!i[tsz])|auteur|autor(?!it)|verfasser", re.IGNORECASE)
_MACHINES = re.compile(
    r"keyco|machine|maschinell|automati|generated|teeft|annif|keywords plus", re.IGNORECASE
)
_ALIASES = {
    "lc": "lcsh",
    "library-of-congress-subject-headings": "lcsh",
    "medical-subject-headings": "mesh",
    "ram": "rameau",
}
_NAMESPACES = {
    "id.loc.gov/authorities/subjects/": "lcsh",
    "id.loc.gov/authorities/genreForms/": "lcgft",
    "id.nlm.nih.gov/mesh/": "mesh",
    "id.worldcat.org/fast/": "fast",
    "d-nb.info/gnd/": "gnd",
    "data.bnf.fr/ark:/12148/": "rameau",
    "vocab.getty.edu/aat/": "aat",
    "aims.fao.org/aos/agrovoc/": "agrovoc",
    "zbw.eu/stw/": "stw",
    "www.yso.fi/onto/yso/": "yso",
    "ark.frantiq.fr/ark:/26678/": "pactols",
}
_NAMESPACE = re.compile("|".join(map(re.escape, _NAMESPACES)))


@lru_cache(maxsize=256)
def scheme_code(name: str) -> str:
    """Return the one code for a scheme's names: `rameau` for `RAMEAU`, and for MARC 21's `ram`."""
    code = "-".join(word for word in fold(name).split() if word not in "-–:")
    return _ALIASES.get(code, code)


def scheme_of_uri(uri: str) -> str:
    """Return the scheme that a URI belongs to, if it is a well-known one."""
    known = _NAMESPACE.match(uri.partition("://")[2])
    return _NAMESPACES[known[0]] if known else ""


@lru_cache(maxsize=256)
def names_authors(name: str) -> bool:
    """Tell whether the name of a scheme or a field says that authors chose its keywords."""
    return bool(_AUTHORS.search(name))


@lru_cache(maxsize=256)
def names_a_machine(name: str) -> bool:
    """Tell whether the name of a scheme or a field says that a program chose its keywords."""
    return bool(_MACHINES.search(name))
