"""Choosing the one subject scheme of a file that its keyphrases are taken from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.raw_records import RawRecord, Scheme
from keyco.keyphrases import fold

LOOK_AHEAD = 200
"""How many records of a file, from the first with subjects, decide on its scheme."""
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


def with_scheme(
    items: Iterable[RawRecord | Refusal], options: ReadOptions, earlier: Counter[str]
) -> Iterator[tuple[RawRecord | Refusal, str]]:
    """Pair each item with the file's scheme. One scheme a file keeps vocabularies unmixed.

    `earlier` counts the schemes of the files read before. It settles ties, as in a folder with a
    file for each record, and gains this file's.
    """
    chosen = options.subjects
    waiting: list[RawRecord | Refusal] = []
    for item in items:
        if chosen or not (waiting or _candidates(item)):
            yield item, chosen
            continue
        waiting.append(item)
        if len(waiting) == LOOK_AHEAD:
            chosen = _choose(waiting, options.language, earlier)
            yield from ((each, chosen) for each in waiting)
            waiting.clear()
    if waiting:
        chosen = _choose(waiting, options.language, earlier)
        yield from ((each, chosen) for each in waiting)


def matching(raw: RawRecord, chosen: str, *, picked: bool) -> Scheme | None:
    """Return the record's subjects in the file's scheme, which the user may have `picked`.

    Subjects that name no scheme go with any: keyco's own exports mix them with named ones.
    """
    for scheme in raw.schemes:
        if chosen == scheme.name:
            return scheme
    if picked:
        named = (s for s in raw.schemes if fold(chosen) in (fold(s.name), s.family))
        return next(named, None)
    for scheme in _candidates(raw):
        if UNSPECIFIED in (chosen, scheme.name) or scheme.family == chosen.partition("-")[0]:
            return scheme
    return None


def _candidates(item: RawRecord | Refusal) -> list[Scheme]:
    schemes = item.schemes if isinstance(item, RawRecord) else ()
    return [scheme for scheme in schemes if scheme.subjects and not scheme.on_request]


def _choose(items: list[RawRecord | Refusal], language: str, earlier: Counter[str]) -> str:
    schemes = [scheme for item in items for scheme in _candidates(item)]
    suitable = [s for s in schemes if not language or s.language in ("", language)]
    counts = Counter(scheme.name for scheme in suitable or schemes)
    chosen = max(counts, key=lambda name: (counts[name], earlier[name]))
    earlier[chosen] += 1
    return chosen
