"""The counts behind keyphraseness: in how many records a word, a bigram or a keyphrase is used.

All are kept in one table, under a hash whose lowest bits name the `Usage`. So one search finds
all of a word's counts.
"""

from enum import IntEnum

import numpy as np

from keyco.arrays import Entries, Ints, distinct, find, grouped, sums
from keyco.learning.index.vocabulary import VocabularyIndex
from keyco.learning.index.wordings import chosen_hashes, wording_hashes
from keyco.tables import CountTable
from keyco.text.terms import bigrams


class Usage(IntEnum):
    """What is true of a record that counts."""

    IN_TEXT = 0
    """The text holds the word, or the pair."""
    CHOSEN = 1
    """The text holds it, and so does one of the record's keyphrases."""
    FIRST_WORD = 2
    """The word is the first of one of the record's keyphrases that its text holds."""
    LAST_WORD = 3
    """The word is the last of such a keyphrase."""
    ONLY_WORD = 4
    """The word is all of such a keyphrase."""
    KEYPHRASE_CHOSEN = 5
    """The keyphrase is on the record, and the text holds it."""
    WORDING = 6
    """The text has a word in this wording."""
    WORDING_CHOSEN = 7
    """The keyphrase is on the record, and the text has one of its labels in this wording."""


ANY_KEYPHRASE = np.array([8], np.uint32)
"""Stands for all keyphrases together, in `KEYPHRASE_CHOSEN`."""

_USAGE = np.uint32(7)


def read_counts(table: CountTable, hashes: Ints) -> Ints:
    """Return the records counted for each `Usage` of each hash; shape (usages, hashes)."""
    lows, asked = grouped(_keys(Usage.IN_TEXT, hashes))
    segments, keys, found = table.between(lows, lows | _USAGE)
    cells = (keys & _USAGE) * np.intp(len(lows)) + segments
    counts = sums(cells, found, len(Usage) * len(lows)).reshape(len(Usage), -1)
    return counts.take(asked, axis=1).astype(np.intp)


def record_keys(
    stems: Ints, wordings: Entries, language: str, keyphrases: Ints, vocabulary: VocabularyIndex
) -> Ints:
    """Return the keys that one record counts for."""
    in_text = distinct(_keys(Usage.IN_TEXT, np.concatenate([stems, bigrams(stems)])))
    text, labelled = stems.tobytes(), []
    chosen: set[int] = set()
    edges: set[tuple[int, int]] = set()
    worded = wording_hashes(stems, wordings)
    chosen_wordings: list[tuple[int, int]] = []
    index = vocabulary.labels(language)
    segments, labels = index.labels_of(keyphrases)
    for position, label in zip(segments.tolist(), labels.tolist(), strict=True):
        words = index.stems_of(label).astype(np.uint32)
        labelled += [*words.tolist(), 0]
        if words.tobytes() in text:
            first, last = int(words[0]), int(words[-1])
            chosen.add(position)
            edges |= {(first, Usage.FIRST_WORD), (last, Usage.LAST_WORD)}
            edges |= {(first, Usage.ONLY_WORD)} if len(words) == 1 else set()
            found = worded[:, stems == first].ravel() if len(words) == 1 else bigrams(words)[:1]
            chosen_wordings += [(position, each) for each in found.tolist()]
    words = np.array(labelled, np.uint32)
    in_labels = distinct(_keys(Usage.IN_TEXT, np.concatenate([words, bigrams(words)])))
    identities = vocabulary.identities(keyphrases[list(chosen)])
    positions, found = np.array(chosen_wordings, np.intp).reshape(-1, 2).T
    together = chosen_hashes(vocabulary.identities(keyphrases.take(positions)), found)
    return np.concatenate(
        [
            in_text,
            _keys(Usage.CHOSEN, in_labels[find(in_text, in_labels)[1]]),
            _keys(Usage.KEYPHRASE_CHOSEN, np.append(identities, ANY_KEYPHRASE.repeat(len(chosen)))),
            np.array([stem & ~int(_USAGE) | usage for stem, usage in edges], np.uint32),
            distinct(_keys(Usage.WORDING, worded[:, stems > 0].ravel())),
            distinct(_keys(Usage.WORDING_CHOSEN, together)),
        ]
    )


def _keys(usage: Usage, hashes: Ints) -> Ints:
    return hashes.astype(np.uint32, copy=False) & ~_USAGE | np.uint32(usage)
