"""Choosing the one subject scheme of a file that its keyphrases are taken from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from keyco.formats.drafts import Draft, Scheme
from keyco.formats.entries import ReadOptions, Refusal
from keyco.keyphrases import fold

LOOK_AHEAD = 200
"""How many records of a file, from the first with subjects, decide on its scheme."""
UNSPECIFIED = "unspecified"
"""The scheme of subjects that name none."""

_AUTHORS = re.compile(r"author(?!i[tsz])|auteur|autor(?!it)|verfasser", re.IGNORECASE)
_MACHINES = re.compile(r"keyco|machine|maschinell|automati|generated|teeft|annif", re.IGNORECASE)


def names_authors(name: str) -> bool:
    """Tell whether the name of a scheme or a field says that authors chose its keywords."""
    return bool(_AUTHORS.search(name))


def names_a_machine(name: str) -> bool:
    """Tell whether the name of a scheme or a field says that a program chose its keywords."""
    return bool(_MACHINES.search(name))


def with_scheme(
    items: Iterable[Draft | Refusal], options: ReadOptions
) -> Iterator[tuple[Draft | Refusal, str]]:
    """Pair each item with the file's scheme. One scheme a file keeps vocabularies unmixed."""
    chosen = options.subjects
    waiting: list[Draft | Refusal] = []
    for item in items:
        if chosen or not (waiting or _candidates(item)):
            yield item, chosen
            continue
        waiting.append(item)
        if len(waiting) == LOOK_AHEAD:
            chosen = _commonest(waiting, options.language)
            yield from ((earlier, chosen) for earlier in waiting)
            waiting.clear()
    if waiting:
        chosen = _commonest(waiting, options.language)
        yield from ((earlier, chosen) for earlier in waiting)


def matching(draft: Draft, chosen: str) -> Scheme | None:
    """Return the record's scheme of that name or family, however the user spelled it."""
    for scheme in draft.schemes:
        if chosen == scheme.name:
            return scheme
    wanted = fold(chosen)
    named = (s for s in draft.schemes if wanted and wanted in (fold(s.name), fold(s.family)))
    return next(named, None)


def _candidates(item: Draft | Refusal) -> list[Scheme]:
    schemes = item.schemes if isinstance(item, Draft) else ()
    return [scheme for scheme in schemes if scheme.subjects and not scheme.on_request]


def _commonest(items: list[Draft | Refusal], language: str) -> str:
    schemes = [scheme for item in items for scheme in _candidates(item)]
    suitable = [s for s in schemes if not language or s.language in ("", language)]
    return Counter(s.family or s.name for s in suitable or schemes).most_common(1)[0][0]
