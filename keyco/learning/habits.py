"""What a domain's indexers tend to do with a word, a pair of words or a keyphrase.

Every habit is a count of records, kept in one tally under a key that says which habit it is.
"""

from enum import IntEnum

import numpy as np

from keyco.arrays import Ints, distinct, find
from keyco.learning.vocabulary import Vocabulary
from keyco.text.terms import bigrams


class Habit(IntEnum):
    """The values only serve to keep the keys apart."""

    HELD = 0
    """The text holds the word, or the pair."""
    TAKEN = 0x1B873593
    """The text holds it, and so does one of the record's keyphrases."""
    OPENS = 0x2C1B3C6D
    """The word opens one of the record's keyphrases that its text holds."""
    CLOSES = 0x297A2D39
    """The word closes such a keyphrase."""
    ALONE = 0x4CF5AD43
    """The word is all of such a keyphrase."""
    CHOSEN = 0x632BE5AB
    """The keyphrase is on the record, and the text holds it."""


ANY_CHOSEN = np.array([1], np.uint32)
"""The key that counts `CHOSEN` over all keyphrases."""


def keys_of(habit: Habit, hashes: Ints) -> Ints:
    return hashes.astype(np.uint32) ^ np.uint32(habit)


def habit_keys(stems: Ints, keyphrases: Ints, vocabulary: Vocabulary) -> Ints:
    """Return the keys that one record counts for."""
    held = distinct(np.concatenate([stems, bigrams(stems)]))
    text, labelled = stems.tobytes(), []
    chosen: set[int] = set()
    edges: set[int] = set()
    owners, labels = vocabulary.labels_of(keyphrases)
    for owner, label in zip(owners.tolist(), labels.tolist(), strict=True):
        words = vocabulary.words[label]["stem"].astype(np.uint32)
        labelled += [*words.tolist(), 0]
        if words.tobytes() in text:
            first, last = int(words[0]), int(words[-1])
            chosen.add(owner)
            edges |= {first ^ Habit.OPENS, last ^ Habit.CLOSES}
            edges |= {first ^ Habit.ALONE} if len(words) == 1 else set()
    words = np.array(labelled, np.uint32)
    taken = distinct(np.concatenate([words, bigrams(words)]))
    identities = vocabulary.keyphrases.values["identity"][keyphrases[list(chosen)]]
    return np.concatenate(
        [
            held,
            keys_of(Habit.TAKEN, taken[find(held, taken)[1]]),
            keys_of(Habit.CHOSEN, identities),
            ANY_CHOSEN.repeat(len(chosen)),
            np.fromiter(edges, np.uint32),
        ]
    )
