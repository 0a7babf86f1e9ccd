"""Evidence from the places where the text holds an item whole."""

import numpy as np

from keyco.arrays import Floats, firsts, maxima, sums
from keyco.learning.phrases import flaws
from keyco.learning.shortlist import Shortlist
from keyco.text.tagging import Tag
from keyco.text.terms import LetterCase

_INSIDE = np.arange(Tag.PREPOSITION)[:, None]
_AROUND = np.arange(Tag.OTHER)[:, None]


def occurrence(shortlist: Shortlist) -> list[Floats]:
    """How often, where, and how closely."""
    analysis, size, counts = shortlist.query.analysis, shortlist.size, shortlist.counts
    items, runs = shortlist.occurrences
    places = runs.starts / len(analysis.terms)
    first, last = maxima(items, 1 - places, size), maxima(items, places, size)
    matches = shortlist.query.matches
    matched = shortlist.positions.take(matches.keyphrases)
    likeness = matches.likeness(analysis, shortlist.query.model.vocabulary)
    return [
        counts > 0,
        np.log1p(counts),
        first,
        (first + last - 1) * (counts > 0),
        maxima(items, 1 / np.sqrt(runs.starts + 1.0), size),
        sums(items, runs.starts < analysis.title_terms, size) > 0,
        np.full(size, np.log(len(analysis.terms) + 1)),
        *(sums(matched, alike, size + 1)[:size] > 0 for alike in likeness),
    ]


def grammar(shortlist: Shortlist) -> list[Floats]:
    """What kinds of words it is made of and stands between, on average over its occurrences."""
    analysis, size = shortlist.query.analysis, shortlist.size
    items, runs = shortlist.occurrences
    tags = np.append(analysis.tags, Tag.PUNCTUATION)
    first = analysis.term_tokens.take(runs.starts)
    last = analysis.term_tokens.take(runs.starts + runs.lengths - 1)
    flaw = np.minimum(flaws(analysis, runs), 4)
    cases = analysis.terms["case"]
    opens_sentence = firsts(analysis.sentences).take(first) | (runs.starts < analysis.title_terms)
    traits = np.vstack(
        [
            tags.take(first) == _INSIDE,
            tags.take(last) == _INSIDE,
            tags.take(first - 1) == _AROUND,
            tags.take(last + 1) == _AROUND,
            flaw,
            np.maximum(last - first + 1 - runs.lengths, 0),
            last - first + 1 < runs.lengths,
            (cases.take(runs.starts) == LetterCase.CAPITALISED) & ~opens_sentence,
            cases.take(runs.starts + runs.lengths - 1) == LetterCase.CAPITALISED,
            cases.take(runs.starts) == LetterCase.UPPER,
            cases.take(runs.starts + runs.lengths - 1) == LetterCase.UPPER,
            [analysis.tokens[at : at + 1] == ["("] for at in (last + 1).tolist()],
        ],
        dtype=np.float32,
    )
    starts = firsts(items).nonzero()[0]
    means = np.zeros((len(traits), size), np.float32)
    held = items.take(starts)
    means[:, held] = np.add.reduceat(traits, starts, axis=1) / shortlist.counts.take(held)
    return [*means, maxima(items, 4 - flaw, size), np.log1p(sums(items, flaw < 0.45, size))]
