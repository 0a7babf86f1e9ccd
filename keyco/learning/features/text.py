"""Features from the places where the text holds an item whole."""

import numpy as np

from keyco.arrays import Columns, Flags, Ints, distinct, find, firsts, keyed, maxima, sums
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.text.tagging import Tag
from keyco.text.terms import LetterCase

_INSIDE, _AROUND = list(Tag)[: Tag.PREPOSITION], list(Tag)[: Tag.OTHER]
_PLACES = {"first": _INSIDE, "last": _INSIDE, "previous": _AROUND, "next": _AROUND}
_TAG_COLUMNS = {at: [f"{at}_{tag.name.lower()}" for tag in tags] for at, tags in _PLACES.items()}


def occurrence(shortlist: Shortlist) -> Columns:
    """How often and where the text holds each item, and how exactly it spells a label.

    Positions count terms, from 0.
    """
    analysis, size, counts = shortlist.batch.analysis, shortlist.size, shortlist.counts
    items, runs = shortlist.occurrences
    positions, lengths = analysis.places.take(runs.starts), analysis.lengths - 1
    places = positions / lengths.take(analysis.texts.take(runs.starts))
    first, last = maxima(items, 1 - places, size), maxima(items, places, size)
    matched = shortlist.items_of(shortlist.retrieval.finds.matches)
    exactness = shortlist.batch.exactness
    return {
        "in_text": counts > 0,
        "frequency": np.log1p(counts, dtype=np.float32),
        "text_after_first": first,
        "first_to_last": (first + last - 1) * (counts > 0),
        "earliness": maxima(items, 1 / np.sqrt(positions + 1.0), size),
        "in_title": _marked(items[analysis.in_title.take(runs.starts)], size),
        "text_length": np.log1p(lengths).take(shortlist.records),
        **{name: _marked(matched[exact], size) for name, exact in exactness.items()},
    }


def _marked(items: Ints, size: int) -> Flags:
    """Mark these items. `size` stands for none."""
    marked = np.zeros(size + 1, np.bool_)
    marked[items] = True
    return marked[:size]


def wording(shortlist: Shortlist) -> Columns:
    """How often the text holds each keyphrase, and how indexers take the wordings of its matches.

    A wording's rate is (records that have it and the keyphrase + 0.3) / (records that have it + 2).
    The last column marks a label with a numeral that the text lacks: `Type 1` beside `type 2`.
    """
    batch, size = shortlist.batch, shortlist.size
    matched = shortlist.items_of(shortlist.retrieval.finds.matches)
    texts, chosen = batch.wording_counts
    rates = np.minimum((chosen + 0.3) / (texts + 2), 1)
    places = distinct(keyed(matched, batch.matches.runs.starts)[batch.held])
    held = np.bincount(places >> 32, minlength=size + 1)[:size]
    best_rate, best_in_context = (maxima(matched, each, size + 1)[:size] for each in rates)
    items, words = shortlist.words
    numerals = words["numeral"].nonzero()[0]
    in_texts = np.sort(keyed(batch.analysis.texts, batch.analysis.stems))
    found = find(in_texts, keyed(shortlist.word_records[numerals], words["stem"][numerals]))[1]
    return {
        "held": held > 0,
        "times_held": np.log1p(held, dtype=np.float32),
        "best_rate": np.log(np.where(best_rate > 0, best_rate, 0.15) / 0.15),
        "best_rate_in_context": np.log(np.where(best_in_context > 0, best_in_context, 0.15) / 0.15),
        "absent_numeral": _marked(items.take(numerals[~found]), size),
    }


def grammar(shortlist: Shortlist) -> Columns:
    """The tags and letter case of an item's first and last tokens, and the tags around it.

    All but the last two columns are means over its occurrences.
    """
    analysis, size, tags = shortlist.batch.analysis, shortlist.size, shortlist.batch.analysis.tags
    items, runs = shortlist.occurrences
    first = analysis.term_tokens.take(runs.starts)
    last = analysis.term_tokens.take(runs.starts + runs.lengths - 1)
    penalty = np.minimum(shortlist.pos_penalties(runs) / 10, 4)
    cases, shares = analysis.terms["case"], 1 / shortlist.counts.take(items)
    first_case, last_case = cases[runs.starts], cases[runs.starts + runs.lengths - 1]
    opens_sentence = firsts(analysis.sentences).take(first) | analysis.in_title.take(runs.starts)
    tokens = {"first": first, "last": last, "previous": first - 1, "next": last + 1}
    columns: Columns = {}
    for place, names in _TAG_COLUMNS.items():
        by_tag = np.zeros(len(Tag) * size, np.float32)
        np.add.at(by_tag, tags.take(tokens[place]) * size + items, shares.astype(np.float32))
        columns.update(zip(names, by_tag.reshape(len(Tag), size), strict=False))
    by_occurrence = {
        "pos_penalty": penalty,
        "stop_words": np.maximum(last - first + 1 - runs.lengths, 0),
        "hyphenated": last - first + 1 < runs.lengths,
        "first_capitalised": (first_case == LetterCase.CAPITALISED) & ~opens_sentence,
        "last_capitalised": last_case == LetterCase.CAPITALISED,
        "first_upper_case": first_case == LetterCase.UPPER,
        "last_upper_case": last_case == LetterCase.UPPER,
        "before_bracket": np.array([analysis.tokens[at] == "(" for at in (last + 1).tolist()]),
    }
    return {
        **columns,
        **{name: sums(items, shares * values, size) for name, values in by_occurrence.items()},
        "best_pos_score": maxima(items, 4 - penalty, size),
        "whole_candidates": np.log1p(sums(items, penalty < 0.45, size)),
    }
