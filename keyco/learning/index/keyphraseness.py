"""The counts behind keyphraseness: in how many records a word, a bigram or a keyphrase is used.

All are kept in one table, under a hash whose lowest bits name the `Usage`. So one search finds
all of a word's counts.
"""

from enum import IntEnum

import numpy as np

from keyco.arrays import Floats, Ints, distinct, find, firsts, grouped, join, keyed, lasts, sums
from keyco.learning.index.records import RecordIndex
from keyco.learning.index.vocabulary import VocabularyIndex
from keyco.learning.index.wordings import chosen_hashes, wording_hashes
from keyco.sorted_tables import CountTable
from keyco.text.terms import bigrams, pair_hashes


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
_ROWS_AT_ONCE = 64


def read_counts(table: CountTable, hashes: Ints) -> Floats:
    """Return the records counted for each `Usage` of each hash; shape (usages, hashes)."""
    lows, asked = grouped(_keys(Usage.IN_TEXT, hashes))
    segments, keys, found = table.between(lows, lows | _USAGE)
    cells = (keys & _USAGE) * np.intp(len(lows)) + segments
    counts = sums(cells, found, len(Usage) * len(lows)).astype(np.float32)
    return counts.reshape(len(Usage), -1).take(asked, axis=1)


def keyphraseness_keys(records: RecordIndex, rows: Ints, vocabulary: VocabularyIndex) -> Ints:
    """Return the keys that these records count for."""
    languages = records.languages.values.take(rows)
    keys: list[Ints] = [np.zeros(0, np.uint32)]
    for language in set(languages.tolist()):
        own = rows[languages == language]
        keys += [
            _record_keys(records, own[start : start + _ROWS_AT_ONCE], language, vocabulary)
            for start in range(0, len(own), _ROWS_AT_ONCE)
        ]
    return np.concatenate(keys)


def _record_keys(
    records: RecordIndex, rows: Ints, language: str, vocabulary: VocabularyIndex
) -> Ints:
    """A text holds a label of one word if it has its stem, and a longer one if it has its pairs."""
    texts, stems = records.stems.gather(rows)
    pairs, paired = bigrams(stems)
    in_text = distinct(
        np.append(_of(texts, Usage.IN_TEXT, stems), _of(texts.take(paired), Usage.IN_TEXT, pairs))
    )

    index, (use_texts, keyphrases) = vocabulary.labels(language), records.keyphrases.gather(rows)
    label_uses, labels = index.labels_of(keyphrases)
    word_labels, terms = index.terms_of(labels)
    words, word_uses = terms["stem"].astype(np.uint32), label_uses.take(word_labels)
    owners = use_texts.take(word_uses)
    identities = vocabulary.identities(keyphrases.take(word_uses))
    first, last = firsts(word_labels), lasts(word_labels)
    word_pairs = pair_hashes(words, np.roll(words, -1))
    has_word = find(in_text, _of(owners, Usage.IN_TEXT, words))[1]
    has_pair = find(in_text, _of(owners, Usage.IN_TEXT, word_pairs))[1] & ~last
    held = (sums(word_labels, ~np.where(last, has_word, has_pair), 0) == 0).take(word_labels)
    only, opens_longer = held & first & last, held & first & ~last

    # Each place where a text has a label of one word, beside that label.
    wordings = wording_hashes(stems, records.wordings.gather(rows)[1])
    singles = only.nonzero()[0]
    singles = singles.take(keyed(owners.take(singles), words.take(singles)).argsort())
    places, single = join(keyed(owners.take(singles), words.take(singles)), keyed(texts, stems))
    worded = chosen_hashes(identities.take(singles.take(single)), wordings[:, places])

    others = [
        _of(owners, Usage.CHOSEN, words)[has_word],
        _of(owners, Usage.CHOSEN, word_pairs)[has_pair],
        _of(owners, Usage.FIRST_WORD, words)[held & first],
        _of(owners, Usage.LAST_WORD, words)[held & last],
        _of(owners, Usage.ONLY_WORD, words)[only],
        _of(owners, Usage.KEYPHRASE_CHOSEN, identities)[held],
        _of(texts, Usage.WORDING, wordings)[:, stems > 0].ravel(),
        _of(texts.take(places), Usage.WORDING_CHOSEN, worded).ravel(),
        _of(owners, Usage.WORDING_CHOSEN, chosen_hashes(identities, word_pairs))[opens_longer],
    ]
    any_keyphrase = _keys(Usage.KEYPHRASE_CHOSEN, ANY_KEYPHRASE).repeat(
        len(distinct(word_uses[held]))
    )
    counted = in_text, distinct(np.concatenate(others)), any_keyphrase
    return np.concatenate(counted, dtype=np.uint32, casting="unsafe")


def _of(texts: Ints, usage: Usage, hashes: Ints) -> Ints:
    """Return each key together with its text, so that a text counts once for it."""
    return keyed(texts, _keys(usage, hashes))


def _keys(usage: Usage, hashes: Ints) -> Ints:
    return hashes.astype(np.uint32, copy=False) & ~_USAGE | np.uint32(usage)
