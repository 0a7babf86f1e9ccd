"""The labels that share words with a text."""

import numpy as np

from keyco.arrays import Ints, distinct, find, grouped, keyed, segment_ids, sums
from keyco.learning.batch import Batch
from keyco.learning.index.labels import Coverage
from keyco.text.analysis import Analysis
from keyco.text.terms import lexicon

_MIN_COVERAGE = 0.2


def compound_parts(analysis: Analysis) -> Ints:
    """Return in order the stems that each text's long words begin or end with, keyed by text."""
    bounds = analysis.starts.searchsorted(analysis.text_starts).tolist()
    words = (set(analysis.tokens[bounds[at] : bounds[at + 1]]) for at in range(len(analysis)))
    parts = list(map(lexicon(analysis.language).parts, words))
    texts = segment_ids(np.array([len(each) for each in parts]))
    return distinct(keyed(texts, np.concatenate(parts)))


def covered_labels(batch: Batch, parts: Ints) -> Coverage:
    """A word counts 1 − 0.2 / its frequency, in which the title counts three times.

    It counts 0.65 if the text only has it inside a compound. A label counts for nothing without
    its numeral or its acronym, since those are what tell it from its neighbours.
    """
    index, analysis = batch.labels, batch.analysis
    stems, prefixes = (keyed(analysis.texts, analysis.terms[each]) for each in ("stem", "prefix"))
    words, word = grouped(np.append(stems, prefixes))
    counts = sums(word, np.tile(1 + 2.0 * analysis.in_title, 2), len(words))
    inside = parts[~find(words, parts)[1]]
    keys = np.append(words, inside)
    strengths = np.append(1 - 0.2 / counts, np.full(len(inside), 0.65))
    covered = index.covered(keys >> 32, keys.astype(np.uint32), strengths, _MIN_COVERAGE)

    forms, kept = index.forms(covered.labels), np.ones(len(covered.labels), np.bool_)
    numbered = forms.numeral.nonzero()[0]
    kept[numbered] = find(words, keyed(covered.texts[numbered], forms.numeral[numbered]))[1]
    abbreviated = forms.has_acronym.nonzero()[0]
    segments, terms = index.terms_of(covered.labels.take(abbreviated))
    labels = abbreviated.take(segments)
    acronyms = np.sort(stems[analysis.acronyms])
    written = find(acronyms, keyed(covered.texts[labels], terms["stem"]))[1]
    kept[labels[terms["acronym"] & ~written]] = False
    return covered.where(kept)
