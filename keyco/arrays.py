"""The few array idioms that the hot path is written in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Entries = NDArray[Any]
"""An array of any type, often one with named fields."""
Columns = dict[str, Entries]
"""Arrays of one length, by name."""


def expand_ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return the segment ids and the positions of all the given ranges, laid end to end.

    Starts [5, 2] and lengths [2, 3] give [0, 0, 1, 1, 1] and [5, 6, 2, 3, 4].
    """
    segments = np.arange(len(starts)).repeat(lengths)
    return segments, np.arange(len(segments)) + (starts - offsets(lengths)).take(segments)


def offsets(lengths: Ints) -> Ints:
    """Return where each range starts when they are laid end to end."""
    starts: Ints = lengths.cumsum() - lengths
    return starts


def sums(groups: Ints, values: Floats | Ints | Flags, size: int) -> Floats:
    """Return the sum of the values in each of `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def maxima(groups: Ints, values: Floats, size: int) -> Floats:
    """Return the largest value in each of `size` groups, and at least zero."""
    largest = np.zeros(size, values.dtype)
    np.maximum.at(largest, groups, values)
    return largest


def find(ordered: Ints, keys: Ints) -> tuple[Ints, Flags]:
    """Return each key's position among the ordered ones, and whether it is really there."""
    if not len(ordered):
        return np.zeros(len(keys), np.intp), np.zeros(len(keys), np.bool_)
    positions = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    return positions, ordered.take(positions) == keys


def look_up(ordered: Ints, values: Entries, keys: Ints) -> Entries:
    """Return the value that goes with each key, and zero for a key that is not there."""
    positions, found = find(ordered, keys)
    return values.take(positions) * found if len(ordered) else positions


def firsts(ordered: Ints) -> Flags:
    """Mark the first of each run of equal keys."""
    first = np.empty(len(ordered), np.bool_)
    first[:1], first[1:] = True, ordered[1:] != ordered[:-1]
    return first


def distinct(keys: Ints) -> Ints:
    """Return the keys in order, once each: on short arrays, much faster than `np.unique`."""
    ordered = np.sort(keys)
    return ordered[firsts(ordered)]


def counted(keys: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys in order, and how often each occurs."""
    ordered = np.sort(keys)
    starts = firsts(ordered).nonzero()[0]
    counts = np.empty(len(starts), np.int32)
    counts[:-1], counts[-1:] = starts[1:] - starts[:-1], len(keys) - starts[-1:]
    return ordered.take(starts), counts


def lasts(ordered: Ints) -> Flags:
    """Mark the last of each run of equal keys."""
    return firsts(ordered[::-1])[::-1]


def grouped(keys: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys in order, and each key's position among them."""
    unique = distinct(keys)
    return unique, unique.searchsorted(keys)


def relative(scores: Floats) -> Floats:
    """Return each score's share of the best one."""
    shares: Floats = scores / scores.max(initial=1e-12)
    return shares


def best(scores: Floats, count: int, tiebreak: Ints) -> Ints:
    """Return the positions of the highest positive scores, best first.

    Ties go by `tiebreak`, never by position, which depends on the order of learning.
    """
    chosen = (scores > 0).nonzero()[0]
    if len(chosen) > count:
        values = scores.take(chosen)
        chosen = chosen[values >= np.partition(values, -count)[-count]]
    return chosen.take(np.lexsort((tiebreak[chosen], -scores.take(chosen)))[:count])
