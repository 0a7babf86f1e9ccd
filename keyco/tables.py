"""Arrays that take one more record cheaply, however large they are, and save without pickle."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike

from keyco.arrays import Entries, Ints, counted, expand_ranges, firsts, join, look_up


class ArrayState:
    """An object whose whole state is the arrays, or other such objects, that `STATE` names."""

    STATE: ClassVar[tuple[str, ...]]

    def parts(self) -> Iterator[tuple[str, "ArrayState | Entries"]]:
        return ((name, getattr(self, name)) for name in self.STATE)

    def arrays(self, prefix: str = "") -> Iterator[tuple[str, Entries]]:
        for name, part in self.parts():
            if isinstance(part, ArrayState):
                yield from part.arrays(f"{prefix}{name}.")
            else:
                yield prefix + name, part

    def restore(self, arrays: Mapping[str, Entries], prefix: str = "") -> None:
        for name in self.STATE:
            part = getattr(self, name, None)
            if isinstance(part, ArrayState):
                part.restore(arrays, f"{prefix}{name}.")
            else:
                setattr(self, name, arrays[prefix + name])

    def make_room(self) -> None:
        """Do now the copying that the first addition after `restore` would have to."""
        for _, part in self.parts():
            if isinstance(part, ArrayState):
                part.make_room()


class Column(ArrayState):
    """An array that grows at its end."""

    STATE = ("values",)

    def __init__(self, dtype: DTypeLike) -> None:
        self.values: Entries = np.zeros(0, dtype)
        self._room = self.values

    def __len__(self) -> int:
        return len(self.values)

    def restore(self, arrays: Mapping[str, Entries], prefix: str = "") -> None:
        super().restore(arrays, prefix)
        self._room = self.values

    def make_room(self) -> None:
        self.extend(self.values[:0])

    def copy(self) -> "Column":
        column = Column(self.values.dtype)
        column.values = column._room = self.values.copy()
        return column

    def extend(self, values: Entries) -> None:
        used, needed = len(self.values), len(self.values) + len(values)
        if needed >= len(self._room):
            # Memory that is never written to costs nothing.
            self._room = np.empty(2 * needed, self.values.dtype)
            self._room[:used] = self.values
        self._room[used:needed] = values
        self.values = self._room[:needed]


class Rows(ArrayState):
    """Numbered rows of any length, which are only ever added."""

    STATE = ("bounds", "entries")

    def __init__(self, dtype: DTypeLike) -> None:
        self.bounds = Column(np.int64)
        self.bounds.extend(np.zeros(1))
        self.entries = Column(dtype)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> Entries:
        return self.entries.values[self.bounds.values[row] : self.bounds.values[row + 1]]

    def extend(self, entries: Entries, lengths: Ints | Sequence[int]) -> None:
        self.bounds.extend(len(self.entries) + np.cumsum(lengths))
        self.entries.extend(entries)

    def lengths(self, rows: Ints) -> Ints:
        lengths: Ints = self.bounds.values.take(rows + 1) - self.bounds.values.take(rows)
        return lengths

    def gather(self, rows: Ints) -> tuple[Ints, Entries]:
        """Return the entries of these rows, each with its row's position in `rows`."""
        starts = self.bounds.values.take(rows)
        segments, positions = expand_ranges(starts, self.lengths(rows))
        return segments, self.entries.values.take(positions)


class Strings(Rows):
    """Numbered strings, decoded only when they are asked for."""

    def __init__(self) -> None:
        super().__init__(np.uint8)

    def add(self, strings: Sequence[str]) -> None:
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        self.extend(np.frombuffer(b"".join(encoded), np.uint8), [len(each) for each in encoded])

    def text(self, row: int) -> str:
        return self[row].tobytes().decode(errors="surrogatepass")


class Postings(ArrayState):
    """An inverted index. New entries wait in a short run, so that the long one is rarely copied."""

    STATE = ("keys", "values", "new_keys", "new_values")
    SHORT = 50_000

    def __init__(self, key_type: DTypeLike, value_type: DTypeLike) -> None:
        self.keys = self.new_keys = np.zeros(0, key_type)
        self.values = self.new_values = np.zeros(0, value_type)

    def add(self, keys: Ints, values: Entries) -> None:
        order = keys.argsort()
        self.add_ordered(keys.take(order), values.take(order))

    def add_ordered(self, keys: Ints, values: Entries) -> None:
        if not len(keys):
            return
        keys, values = self._merged(self.new_keys, self.new_values, keys, values)
        if len(keys) > self.SHORT or len(self.keys) < self.SHORT:
            self.keys, self.values = self._merged(self.keys, self.values, keys, values)
            keys, values = keys[:0].copy(), values[:0].copy()
        self.new_keys, self.new_values = keys, values

    def between(self, lows: Ints, highs: Ints) -> tuple[Ints, Ints, Entries]:
        """Return the entries in each closed range of keys: its number, their keys and values."""
        found = []
        for keys, values in self._runs():
            starts = keys.searchsorted(lows)
            segments, positions = expand_ranges(starts, keys.searchsorted(highs, "right") - starts)
            found.append((segments, keys.take(positions), values.take(positions)))
        segments, keys, values = _concatenated(found)
        return segments, keys, values

    def find(self, keys: Ints) -> tuple[Ints, Entries]:
        """Return the values of these keys, each with its key's position in `keys`."""
        found = []
        for ordered, values in self._runs():
            segments, positions = join(ordered, keys)
            found.append((segments, values.take(positions)))
        segments, values = _concatenated(found)
        return segments, values

    def lists(self, keys: Ints) -> tuple[Ints, Entries]:
        """Return what `find` does. It copies whole stretches, for a few keys with many values."""
        lengths, stretches = [], []
        for ordered, values in self._runs():
            starts, ends = ordered.searchsorted(keys), ordered.searchsorted(keys, "right")
            stored, size = values.view(np.uint8).data, values.itemsize
            bounds = zip((starts * size).tolist(), (ends * size).tolist(), strict=True)
            stretches += [stored[start:end] for start, end in bounds]
            lengths.append(ends - starts)
        segments = np.arange(len(keys) * len(lengths)) % max(len(keys), 1)
        return segments.repeat(np.concatenate(lengths)), np.frombuffer(
            b"".join(stretches), values.dtype
        )

    def _runs(self) -> Iterator[tuple[Ints, Entries]]:
        yield self.keys, self.values
        if len(self.new_keys):
            yield self.new_keys, self.new_values

    def _merged(
        self, keys: Ints, values: Entries, more_keys: Ints, more_values: Entries
    ) -> tuple[Entries, Entries]:
        if not len(keys):
            return more_keys, more_values.astype(values.dtype, copy=False)
        places = keys.searchsorted(more_keys)
        return np.insert(keys, places, more_keys), np.insert(values, places, more_values)


class CountTable(Postings):
    """A count for each key. Adding -1 exactly undoes adding 1."""

    def __init__(self, key_type: DTypeLike) -> None:
        super().__init__(key_type, np.int32)
        self._subtracted: list[tuple[Ints, Entries]] = []

    def count(self, keys: Ints, step: int = 1) -> None:
        keys, counts = counted(keys)
        self.add_ordered(keys, step * counts)

    def without(self, keys: Ints) -> Self:
        """Return a table to read, in which these keys count once less for each time they occur."""
        table, (keys, counts) = copy(self), counted(keys)
        table._subtracted = [*self._subtracted, (keys, -counts)] if len(keys) else self._subtracted
        return table

    def counts_of(self, keys: Ints) -> Ints:
        # Searching in order reads a large table through, and not all over.
        order, counts = keys.argsort(), np.empty(len(keys), np.int32)
        counts[order] = sum(look_up(*run, keys.take(order)) for run in self._runs())
        return counts

    def _runs(self) -> Iterator[tuple[Ints, Entries]]:
        yield from super()._runs()
        yield from self._subtracted

    def _merged(
        self, keys: Ints, values: Entries, more_keys: Ints, more_values: Entries
    ) -> tuple[Entries, Entries]:
        keys, values = super()._merged(keys, values, more_keys, more_values)
        starts = firsts(keys).nonzero()[0]
        totals = np.add.reduceat(values, starts, dtype=np.int32)
        return keys[starts[totals != 0]], totals[totals != 0]


def _concatenated(runs: Sequence[tuple[Entries, ...]]) -> tuple[Entries, ...]:
    return runs[0] if len(runs) == 1 else tuple(map(np.concatenate, zip(*runs, strict=True)))
