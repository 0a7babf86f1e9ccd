"""The few array idioms that the hot path is written in.

Many rows of any length are one flat array, beside an array of *segment ids* that says whose each
entry is.
"""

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
    segments = segment_ids(lengths)
    return segments, np.arange(len(segments)) + (starts - offsets(lengths)).take(segments)


def segment_ids(lengths: Ints) -> Ints:
    """Lengths [2, 0, 1] give [0, 0, 2]."""
    return np.arange(len(lengths)).repeat(lengths)


def places_within(segments: Ints) -> Ints:
    """Return each entry's position in its segment. The ids are in order."""
    return np.arange(len(segments)) - offsets(np.bincount(segments)).take(segments)


def pairs_within(segments: Ints) -> tuple[Ints, Ints]:
    """Return the positions a < b of every two entries of one segment. The ids are in order."""
    following = np.arange(1, len(segments) + 1)
    return expand_ranges(following, segments.searchsorted(segments, "right") - following)


def keyed(segments: Ints, keys: Ints) -> Ints:
    """Return one integer for each segment id and 32-bit key, which sorts by the segment first."""
    both: Ints = segments << 32 | keys.astype(np.uint32, copy=False)
    return both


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


def join(ordered: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Return the positions in `keys`, and those in `ordered`, of every two that are equal."""
    starts, found = find(ordered, keys)
    at = found.nonzero()[0]
    starts = starts.take(at)
    segments, positions = expand_ranges(
        starts, ordered.searchsorted(keys.take(at), "right") - starts
    )
    return at.take(segments), positions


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
    return ordered.compress(firsts(ordered))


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


def stable_order(keys: Ints) -> Ints:
    """Return `argsort`'s stable order, several times faster, by sorting each key with its position.

    The keys are not negative, and leave room for that in 64 bits.
    """
    bits = len(keys).bit_length()
    packed = keys.astype(np.uint64) << bits | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed.view(np.int64)


def grouped(keys: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys in order, and each key's position among them."""
    order = keys.argsort()
    ordered = keys.take(order)
    first, positions = firsts(ordered), np.empty(len(keys), np.intp)
    positions[order] = first.cumsum() - 1
    return ordered[first], positions


class Numbering:
    """The distinct ones of some keys below `size`, in order, and a table of their positions."""

    def __init__(self, size: int, *keys: Ints) -> None:
        # Narrow integers sort fastest, and faster than marks in a sparse table are found.
        narrowest = np.int32 if size < 2**31 else np.intp
        narrow: Ints = np.concatenate(keys, dtype=narrowest, casting="unsafe")
        self.keys: Ints = distinct(narrow).astype(np.intp)
        self._numbers = np.zeros(size, np.int32)
        self._numbers[self.keys] = np.arange(1, len(self.keys) + 1)

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, keys: Ints) -> Ints:
        """Return each key's position in `keys`, and -1 for one that is not there."""
        return np.subtract(self._numbers.take(keys), 1, dtype=np.intp)


def relative(scores: Floats, segments: Ints | None = None) -> Floats:
    """Return each score's share of the best one, or of the best in its segment."""
    if segments is None:
        segments = np.zeros(len(scores), np.intp)
    largest = maxima(segments, scores, segments.max(initial=0) + 1)
    shares: Floats = scores / np.maximum(largest, 1e-12).take(segments)
    return shares


def ranked(segments: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """Return the positions by segment and then best first, and their ranks in the segment from 0.

    Scores are not negative. They compare as 32-bit numbers, and ties go by position.
    """
    order = stable_order(segments << 31 | 0x7FFFFFFF - scores.astype(np.float32).view(np.int32))
    return order, places_within(segments.take(order))


def highest(scores: Floats, count: int) -> Ints:
    """Return the positions of the `count` highest, and of any that tie with the last."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.flatnonzero(scores >= np.partition(scores, -count)[-count])


def best_of_each(segments: Ints, scores: Floats, count: int, tiebreak: Ints) -> Ints:
    """Return what `best` does for each segment, in turn. Ties go by `tiebreak`'s low 32 bits."""
    chosen = (scores > 0).nonzero()[0]
    chosen = chosen.take(stable_order(tiebreak.take(chosen).astype(np.uint32)))
    order, ranks = ranked(segments.take(chosen), scores.take(chosen))
    return chosen.take(order[ranks < count])


def best(scores: Floats, count: int, tiebreak: Ints) -> Ints:
    """Return the positions of the highest positive scores, best first.

    Ties go by `tiebreak`, never by position, which depends on the order of learning.
    """
    chosen = (scores > 0).nonzero()[0]
    chosen = chosen.take(highest(scores.take(chosen), count))
    return chosen.take(np.lexsort((tiebreak[chosen], -scores.take(chosen)))[:count])
