"""Features from the places where the text holds an item whole."""

import numpy as np

from keyco.arrays import Columns, distinct, find, firsts, maxima, sums
from keyco.learning.retrieval.phrases import pos_penalties
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.text.tagging import Tag
from keyco.text.terms import LetterCase

_INSIDE = np.arange(Tag.PREPOSITION)[:, None]
_AROUND = np.arange(Tag.OTHER)[:, None]
_PLACES = {"first": _INSIDE, "last": _INSIDE, "previous": _AROUND, "next": _AROUND}
_TAG_COLUMNS = [
    f"{at}_{Tag(tag).name.lower()}" for at, tags in _PLACES.items() for tag in range(len(tags))
]


def occurrence(shortlist: Shortlist) -> Columns:
    """How often and where the text holds each item, and how exactly it spells a label.

    Positions count terms, from 0.
    """
    analysis, size, counts = shortlist.query.analysis, shortlist.size, shortlist.counts
    items, runs = shortlist.occurrences
    places = runs.starts / len(analysis.terms)
    first, last = maxima(items, 1 - places, size), maxima(items, places, size)
    query = shortlist.query
    matched = shortlist.positions.take(query.matches.keyphrases)
    exactness = query.exactness
    return {
        "in_text": counts > 0,
        "frequency": np.log1p(counts),
        "text_after_first": first,
        "first_to_last": (first + last - 1) * (counts > 0),
        "earliness": maxima(items, 1 / np.sqrt(runs.starts + 1.0), size),
        "in_title": sums(items, runs.starts < analysis.title_terms, size) > 0,
        "text_length": np.full(size, np.log(len(analysis.terms) + 1)),
        **{name: sums(matched, exact, size + 1)[:size] > 0 for name, exact in exactness.items()},
    }


def wording(shortlist: Shortlist) -> Columns:
    """How often the text holds each keyphrase, and how indexers take the wordings of its matches.

    A wording's rate is (records that have it and the keyphrase + 0.3) / (records that have it + 2).
    The last column marks a label with a numeral that the text lacks: `Type 1` beside `type 2`.
    """
    query, size = shortlist.query, shortlist.size
    matched = shortlist.positions.take(query.matches.keyphrases)
    texts, chosen = query.wording_counts
    rates = np.minimum((chosen + 0.3) / (texts + 2), 1)
    places = distinct((matched * len(query.analysis.terms) + query.matches.runs.starts)[query.held])
    held = np.bincount(places // len(query.analysis.terms), minlength=size + 1)[:size]
    best_rate, best_in_context = (maxima(matched, each, size + 1)[:size] for each in rates)
    items, words = shortlist.words
    absent = words["numeral"] & ~find(np.sort(query.analysis.terms["stem"]), words["stem"])[1]
    return {
        "held": held > 0,
        "times_held": np.log1p(held),
        "best_rate": np.log(np.where(best_rate > 0, best_rate, 0.15) / 0.15),
        "best_rate_in_context": np.log(np.where(best_in_context > 0, best_in_context, 0.15) / 0.15),
        "absent_numeral": sums(items, absent, size) > 0,
    }


def grammar(shortlist: Shortlist) -> Columns:
    """The tags and letter case of an item's first and last tokens, and the tags around it.

    All but the last two columns are means over its occurrences.
    """
    analysis, size = shortlist.query.analysis, shortlist.size
    items, runs = shortlist.occurrences
    tags = np.append(analysis.tags, Tag.PUNCTUATION)
    first = analysis.term_tokens.take(runs.starts)
    last = analysis.term_tokens.take(runs.starts + runs.lengths - 1)
    penalty = np.minimum(pos_penalties(analysis, runs), 4)
    cases = analysis.terms["case"]
    first_case, last_case = cases.take(runs.starts), cases.take(runs.starts + runs.lengths - 1)
    opens_sentence = firsts(analysis.sentences).take(first) | (runs.starts < analysis.title_terms)
    one_hot_tags = (
        tags.take(first) == _INSIDE,
        tags.take(last) == _INSIDE,
        tags.take(first - 1) == _AROUND,
        tags.take(last + 1) == _AROUND,
    )
    others = {
        "pos_penalty": penalty,
        "stop_words": np.maximum(last - first + 1 - runs.lengths, 0),
        "hyphenated": last - first + 1 < runs.lengths,
        "first_capitalised": (first_case == LetterCase.CAPITALISED) & ~opens_sentence,
        "last_capitalised": last_case == LetterCase.CAPITALISED,
        "first_upper_case": first_case == LetterCase.UPPER,
        "last_upper_case": last_case == LetterCase.UPPER,
        "before_bracket": [analysis.tokens[at : at + 1] == ["("] for at in (last + 1).tolist()],
    }
    by_occurrence = np.vstack([*one_hot_tags, *others.values()], dtype=np.float32)
    starts = firsts(items).nonzero()[0]
    means = np.zeros((len(by_occurrence), size), np.float32)
    found = items.take(starts)
    means[:, found] = np.add.reduceat(by_occurrence, starts, axis=1) / shortlist.counts.take(found)
    return {
        **dict(zip([*_TAG_COLUMNS, *others], means, strict=True)),
        "best_pos_score": maxima(items, 4 - penalty, size),
        "whole_candidates": np.log1p(sums(items, penalty < 0.45, size)),
    }
