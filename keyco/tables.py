"""Arrays that take one more record cheaply, however large they are, and save without pickle."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import DTypeLike

from keyco.arrays import Entries, Ints, expand_ranges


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
