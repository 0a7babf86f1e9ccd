"""Choosing the one subject scheme of a file that its keyphrases are taken from."""

from collections import Counter
from collections.abc import Iterable, Iterator

from keyco.formats.entries import ReadOptions, Refusal
from keyco.formats.raw_records import RawRecord, Scheme
from keyco.formats.schemes import UNSPECIFIED
from keyco.keyphrases import fold

LOOK_AHEAD = 200
"""How many records of a file, from the first with subjects, decide on its scheme."""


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
        named = (s for s in raw.schemes if s.is_picked or fold(chosen) in (fold(s.name), s.family))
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
