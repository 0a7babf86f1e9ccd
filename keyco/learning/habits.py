"""What a domain's indexers tend to do with a word, a pair of words or a keyphrase.

Every habit is a count of records, kept in one tally under a key whose lowest bits say which
habit it is. So one search finds all of a word's habits.
"""

from enum import IntEnum

import numpy as np

from keyco.arrays import Ints, distinct, find, grouped, sums
from keyco.learning.vocabulary import Vocabulary
from keyco.tables import Tally
from keyco.text.terms import bigrams


class Habit(IntEnum):
    HELD = 0
    """The text holds the word, or the pair."""
    TAKEN = 1
    """The text holds it, and so does one of the record's keyphrases."""
    OPENS = 2
    """The word opens one of the record's keyphrases that its text holds."""
    CLOSES = 3
    """The word closes such a keyphrase."""
    ALONE = 4
    """The word is all of such a keyphrase."""
    CHOSEN = 5
    """The keyphrase is on the record, and the text holds it."""


ANY_KEYPHRASE = np.array([8], np.uint32)
"""Stands for all keyphrases together, in `CHOSEN`."""

_HABIT = np.uint32(7)


def read_habits(tally: Tally, hashes: Ints) -> Ints:
    lows, asked = grouped(_keys(Habit.HELD, hashes))
    owners, keys, found = tally.between(lows, lows | _HABIT)
    cells = (keys & _HABIT) * np.intp(len(lows)) + owners
    counts = sums(cells, found, len(Habit) * len(lows)).reshape(len(Habit), -1)
    return counts.take(asked, axis=1).astype(np.intp)


def habit_keys(stems: Ints, keyphrases: Ints, vocabulary: Vocabulary) -> Ints:
    """Return the keys that one record counts for."""
    held = distinct(_keys(Habit.HELD, np.concatenate([stems, bigrams(stems)])))
    text, labelled = stems.tobytes(), []
    chosen: set[int] = set()
    edges: set[tuple[int, int]] = set()
    owners, labels = vocabulary.labels_of(keyphrases)
    for owner, label in zip(owners.tolist(), labels.tolist(), strict=True):
        words = vocabulary.words[label]["stem"].astype(np.uint32)
        labelled += [*words.tolist(), 0]
        if words.tobytes() in text:
            first, last = int(words[0]), int(words[-1])
            chosen.add(owner)
            edges |= {(first, Habit.OPENS), (last, Habit.CLOSES)}
            edges |= {(first, Habit.ALONE)} if len(words) == 1 else set()
    words = np.array(labelled, np.uint32)
    taken = distinct(_keys(Habit.HELD, np.concatenate([words, bigrams(words)])))
    identities = vocabulary.keyphrases.values["identity"][keyphrases[list(chosen)]]
    return np.concatenate(
        [
            held,
            _keys(Habit.TAKEN, taken[find(held, taken)[1]]),
            _keys(Habit.CHOSEN, np.append(identities, ANY_KEYPHRASE.repeat(len(chosen)))),
            np.array([stem & ~int(_HABIT) | habit for stem, habit in edges], np.uint32),
        ]
    )


def _keys(habit: Habit, hashes: Ints) -> Ints:
    return hashes.astype(np.uint32, copy=False) & ~_HABIT | np.uint32(habit)
