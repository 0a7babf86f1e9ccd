"""Tables that are searched by key: an inverted index, and a table of counts.

Each keeps its new entries in a short run beside the long one, which is then rarely copied.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from keyco.arrays import Entries, Ints, counted, expand_ranges, find, look_up
from keyco.tables import ArrayState

SHORT_RUN = 50_000
"""The most entries that a short run holds."""


class _Counts(ArrayState):
    """Distinct keys in order, each with a count that is not zero."""

    STATE = ("keys", "counts")

    def __init__(self, keys: Ints, counts: Ints) -> None:
        self.keys, self.counts = keys, counts

    def __len__(self) -> int:
        return len(self.keys)

    def merged(self, other: "_Counts") -> "_Counts":
        places, known = find(self.keys, other.keys)
        keys, counts, new = self.keys, self.counts.copy(), ~known
        counts[places[known]] += other.counts[known]
        if new.any():
            places = keys.searchsorted(other.keys[new])
            keys = np.insert(keys, places, other.keys[new])
            counts = np.insert(counts, places, other.counts[new])
        if counts.all():
            return _Counts(keys, counts)
        return _Counts(keys[counts != 0], counts[counts != 0])


class _Lists(ArrayState):
    """Distinct keys in order. The values of the i-th are `values[bounds[i]:bounds[i + 1]]`."""

    STATE = ("keys", "bounds", "values")

    def __init__(self, lengths: _Counts, values: Entries) -> None:
        self.keys, self.values = lengths.keys, values
        self.bounds: Ints = np.append(0, lengths.counts.cumsum())

    def __len__(self) -> int:
        return len(self.values)

    def merged(self, other: "_Lists") -> "_Lists":
        added = other.lengths()
        places = self.bounds.take(self.keys.searchsorted(other.keys)).repeat(added.counts)
        return _Lists(self.lengths().merged(added), np.insert(self.values, places, other.values))

    def lengths(self) -> _Counts:
        return _Counts(self.keys, np.diff(self.bounds).astype(np.int32))

    def find(self, keys: Ints) -> tuple[Ints, Entries]:
        places, found = find(self.keys, keys)
        starts = self.bounds.take(places)
        segments, positions = expand_ranges(starts, self.bounds.take(places + found) - starts)
        return segments, self.values.take(positions)


_Run = TypeVar("_Run", _Counts, _Lists)


class _TwoRuns(ArrayState, Generic[_Run]):
    STATE = ("_long", "_short")

    def __init__(self, empty_run: Callable[[], _Run]) -> None:
        self._empty_run: Callable[[], _Run] = empty_run
        self._long: _Run = empty_run()
        self._short: _Run = empty_run()

    def _add(self, run: _Run) -> None:
        if not len(run):
            return
        short = self._short.merged(run) if len(self._short) else run
        if len(short) > SHORT_RUN or len(self._long) < SHORT_RUN:
            self._long = self._long.merged(short) if len(self._long) else short
            short = self._empty_run()
        self._short = short

    def _runs(self) -> Iterator[_Run]:
        yield self._long
        if len(self._short):
            yield self._short


class Postings(_TwoRuns[_Lists]):
    """An inverted index: any number of values for each key."""

    def __init__(self, key_type: DTypeLike, value_type: DTypeLike) -> None:
        super().__init__(partial(_empty_lists, key_type, value_type))

    def add(self, keys: Ints, values: Entries) -> None:
        order = keys.argsort()
        self.add_ordered(keys.take(order), values.take(order))

    def add_ordered(self, keys: Ints, values: Entries) -> None:
        stored = values.astype(self._long.values.dtype, copy=False)
        self._add(_Lists(_Counts(*counted(keys)), stored))

    def find(self, keys: Ints) -> tuple[Ints, Entries]:
        """Return the values of these keys, each with its key's position in `keys`."""
        segments, values = _concatenated([run.find(keys) for run in self._runs()])
        return segments, values


class CountTable(_TwoRuns[_Counts]):
    """A count for each key. Adding -1 exactly undoes adding 1."""

    def __init__(self, key_type: DTypeLike) -> None:
        super().__init__(partial(_empty_counts, key_type))
        self._subtracted: list[_Counts] = []

    def __bool__(self) -> bool:
        return any(self._runs())

    def count(self, keys: Ints, step: int = 1) -> None:
        keys, counts = counted(keys)
        self._add(_Counts(keys, step * counts))

    def without(self, keys: Ints) -> Self:
        """Return a table to read, in which these keys count once less for each time they occur."""
        table = copy(self)
        if len(keys):
            keys, counts = counted(keys)
            table._subtracted = [*self._subtracted, _Counts(keys, -counts)]
        return table

    def counts_of(self, keys: Ints) -> Ints:
        # Searching in order reads a large table through, and not all over.
        order, counts = keys.argsort(), np.empty(len(keys), np.int32)
        counts[order] = sum(look_up(run.keys, run.counts, keys.take(order)) for run in self._runs())
        return counts

    def between(self, lows: Ints, highs: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the entries in each closed range of keys: its number, their keys and counts.

        A key's count may come in several parts.
        """
        found = []
        for run in self._runs():
            starts, ends = run.keys.searchsorted(lows), run.keys.searchsorted(highs, "right")
            segments, positions = expand_ranges(starts, ends - starts)
            found.append((segments, run.keys.take(positions), run.counts.take(positions)))
        segments, keys, counts = _concatenated(found)
        return segments, keys, counts

    def _runs(self) -> Iterator[_Counts]:
        yield from super()._runs()
        yield from self._subtracted


def _empty_counts(key_type: DTypeLike) -> _Counts:
    return _Counts(np.zeros(0, key_type), np.zeros(0, np.int32))


def _empty_lists(key_type: DTypeLike, value_type: DTypeLike) -> _Lists:
    return _Lists(_empty_counts(key_type), np.zeros(0, value_type))


def _concatenated(runs: Sequence[tuple[Entries, ...]]) -> tuple[Entries, ...]:
    return runs[0] if len(runs) == 1 else tuple(map(np.concatenate, zip(*runs, strict=True)))
