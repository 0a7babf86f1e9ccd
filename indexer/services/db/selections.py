"""Finding the newest records that meet several conditions, without listing all that meet each.

No query joins two conditions: a planner without statistics may read one of them anew for each row
of the other. The sparsest lists its records, and the others are asked about those alone.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, islice
from typing import Any

from django.db.models import Q, QuerySet

from indexer.models import Domain, StoredRecord
from indexer.services.db.bulk import among, batches

ABOVE_ALL = 2**63 - 1
FIRST_STEP, GROWTH = 250, 8
SCAN_STEP, SCAN_STEPS = 1000, 10

Newest = Callable[[int, int | None], Iterable[int]]
"""Takes `below` and `count`, and gives that many of the highest ids under that, descending."""


class Access(Enum):
    """What it takes to list a selection's newest records."""

    ORDERED = auto()
    """An index gives them in order, and the query stops when it has enough."""
    SORTED = auto()
    """An index gives them all, and they are sorted."""
    SCANNED = auto()
    """The domain's rows are read until there are enough."""


@dataclass(frozen=True, slots=True)
class RecordSelection:
    """The records of a domain that meet one condition."""

    newest: Newest
    among: Callable[[list[int]], Iterable[int]]
    """Gives those of these records of the domain that meet it, in any order."""
    access: Access


def of_records(domain: Domain, condition: Q, access: Access = Access.ORDERED) -> RecordSelection:
    return of_rows(StoredRecord.objects.filter(condition), Q(domain=domain), access, "pk")


def of_rows(
    rows: QuerySet[Any], in_domain: Q, access: Access, field: str = "record"
) -> RecordSelection:
    """Select the records that these rows name in `field`.

    `in_domain` is kept apart, as SQLite would scan the domain's index to look a few records up.
    """
    ids = rows.order_by().values_list(field, flat=True)
    descending = ids.filter(in_domain).order_by(f"-{field}")
    return RecordSelection(
        lambda below, count: descending.filter(**{f"{field}__lt": below})[:count],
        lambda records: ids.filter(**{f"{field}__in": among(records)}),
        access,
    )


def intersection(
    domain: Domain, selections: Sequence[RecordSelection], limit: int | None
) -> list[int]:
    """Return the ids of the domain's newest records that are in every selection, descending."""
    everything = of_records(domain, Q())
    sorts = any(each.access == Access.SORTED for each in selections)
    if limit and sorts and len(found := _scan_while_dense(everything, selections, limit)) >= limit:
        return found[:limit]
    if len(selections) < 2:
        return list((selections[0] if selections else everything).newest(ABOVE_ALL, limit))
    indexed = [each for each in selections if each.access != Access.SCANNED]
    leader, candidates = _sparsest(indexed or selections)
    others = [each for each in selections if each is not leader]
    kept = (pk for batch in batches(candidates, SCAN_STEP) for pk in _kept(batch, others))
    return list(islice(kept, limit))


def _scan_while_dense(
    everything: RecordSelection, selections: Sequence[RecordSelection], limit: int
) -> list[int]:
    """Try the newest records, for as long as their rate of hits promises `limit` in time."""
    found: list[int] = []
    below = ABOVE_ALL
    for step in range(1, SCAN_STEPS + 1):
        if not (batch := list(everything.newest(below, SCAN_STEP))):
            break
        found, below = found + _kept(batch, selections), batch[-1]
        if not limit * step / SCAN_STEPS <= len(found) < limit:
            break
    return found


def _sparsest(selections: Sequence[RecordSelection]) -> tuple[RecordSelection, Iterator[int]]:
    """Return the one whose first step reaches furthest back, and all its ids as they are needed."""
    heads = []
    for each in selections:
        if len(head := list(each.newest(ABOVE_ALL, FIRST_STEP))) < FIRST_STEP:
            return each, iter(head)
        heads.append((each, head))
    leader, head = min(heads, key=lambda pair: pair[1][-1])
    return leader, chain(head, _following(leader, head))


def _following(selection: RecordSelection, ids: list[int]) -> Iterator[int]:
    """Yield the ids that come after these, in growing steps."""
    count = len(ids)
    while len(ids) == count:
        count *= GROWTH
        yield from (ids := list(selection.newest(ids[-1], count)))


def _kept(records: list[int], selections: Sequence[RecordSelection]) -> list[int]:
    for each in selections:
        records = records and sorted(set(each.among(records)), reverse=True)
    return records
