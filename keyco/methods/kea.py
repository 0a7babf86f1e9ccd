"""KEA++: Medelyan and Witten, Thesaurus Based Automatic Keyphrase Indexing, 2006.

The candidates are the keyphrases that the text holds, whatever the stop words and the order of the
words. Naive Bayes ranks them by tf-idf, first position, length and links to other candidates.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from keyco.arrays import Entries, Flags, Floats, Ints, sums
from keyco.learning.index.labels import LabelIndex
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.wording import assigned
from keyco.sorted_tables import Postings
from keyco.suggestions import Suggestion
from keyco.text.analysis import Runs

MAX_WORDS = 5
MAX_EXAMPLES = 1000
"""Records to learn from. Four features need no more."""
INTERVALS = 5

_CASE = np.dtype(
    [
        *((name, "<i4") for name in ("row", "keyphrase", "length", "links")),
        *((name, "<f8") for name in ("frequency", "position")),
        ("chosen", "?"),
    ]
)


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    index = _index_of(query.whole_model)
    stems = query.analysis.stems
    keyphrases, runs = index.match(stems, query.language)
    cases = index.describe(keyphrases, runs, len(stems))
    cases = cases[query.model.suggestible(cases["keyphrase"])]
    probabilities = _classify(query, _examples_for(query, index.examples), cases).round(12)
    identities = query.model.vocabulary.identities(cases["keyphrase"])
    for case in np.lexsort((identities, cases["position"], -probabilities)):
        keyphrase = int(cases["keyphrase"][case])
        spans = query.analysis.spans(runs.where(keyphrases == keyphrase))
        yield replace(
            assigned(query, keyphrase, probabilities[case]), spans=tuple(dict(spans).items())
        )


class _Index:
    """A model's labels as bags of stems, and the candidates of its training records."""

    def __init__(self, model: DomainModel) -> None:
        vocabulary, records = model.vocabulary, model.records
        self._by_bag = cache(lambda language: _bags(vocabulary.labels(language)))
        self._linked = cache(
            lambda at: vocabulary.find(vocabulary[at].broader + vocabulary[at].related).tolist()
        )
        rows = records.present.values.nonzero()[0]
        rows = rows[np.lexsort((records.identities.values[rows], records.digests.values[rows]))]
        examples = [self._example(model, row) for row in rows[:MAX_EXAMPLES]]
        self.examples: Entries = np.concatenate([np.zeros(0, _CASE), *examples])

    def match(self, stems: Ints, language: str) -> tuple[Ints, Runs]:
        """Return every n-gram that matches a label, and its keyphrase, in the text's order."""
        starts, extra = np.divmod(np.arange(len(stems) * MAX_WORDS), MAX_WORDS)
        grams = Runs(starts, extra + 1).where(starts + extra < len(stems))
        totals = _totals(stems)
        bags = totals[grams.starts + grams.lengths] - totals[grams.starts]
        found, keyphrases = self._by_bag(language).find(bags)
        return keyphrases, grams.where(found)

    def describe(self, keyphrases: Ints, runs: Runs, text_length: int) -> Entries:
        """Return one case for each keyphrase that was matched. A text's last break is no term."""
        unique, first, counts = np.unique(keyphrases, return_index=True, return_counts=True)
        cases = np.zeros(len(unique), _CASE)
        cases["keyphrase"], cases["length"] = unique, runs.lengths[first]
        cases["frequency"] = counts / (text_length - 1)
        cases["position"] = runs.starts[first] / (text_length - 1)
        places = {keyphrase: place for place, keyphrase in enumerate(unique.tolist())}
        links = {frozenset((a, b)) for a in places for b in self._linked(a) if b in places}
        np.add.at(cases["links"], [places[end] for link in links for end in link], 1)
        return cases

    def _example(self, model: DomainModel, row: int) -> Entries:
        stems, language = model.records.stems[row], str(model.records.languages.values[row])
        cases = self.describe(*self.match(stems, language), len(stems))
        cases["row"] = row
        cases["chosen"] = (cases["keyphrase"][:, None] == model.records.keyphrases[row]).any(axis=1)
        return cases


_indexes: WeakKeyDictionary[DomainModel, tuple[int, _Index]] = WeakKeyDictionary()


def _index_of(model: DomainModel) -> _Index:
    if model not in _indexes or _indexes[model][0] != model.version:
        _indexes[model] = model.version, _Index(model)
    return _indexes[model][1]


def _bags(index: LabelIndex) -> Postings:
    """Return the keyphrases by their labels' bags of stems."""
    labels, keyphrases = index.all()
    segments, terms = index.terms_of(labels)
    bounds = segments.searchsorted(np.arange(len(labels) + 1))
    by_bag = Postings(np.uint64, np.int32)
    by_bag.add(np.diff(_totals(terms["stem"])[bounds]), keyphrases)
    return by_bag


def _totals(stems: Ints) -> Ints:
    """Return running totals, so that the difference of two is a hash blind to word order.

    Punctuation counts as a word that no label has.
    """
    scrambled = (stems.astype(np.uint32) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return np.append(np.uint64(0), (scrambled ^ scrambled >> 29).cumsum())


def _examples_for(query: Query, examples: Entries) -> Entries:
    """Drop the left-out record's examples, and keyphrases known from the example's record alone.

    Those are always right, which a new record's candidates would never lead one to expect.
    """
    keyphrases = examples["keyphrase"]
    listed = query.model.vocabulary.is_listed(keyphrases)
    known = listed | (query.model.uses[keyphrases] > examples["chosen"])
    return examples.compress(known & ~np.isin(examples["row"], query.left_out))


def _classify(query: Query, examples: Entries, cases: Entries) -> Floats:
    """Return P(yes) / (P(yes) + P(no)) for each case."""
    df = np.bincount(examples["keyphrase"], minlength=len(query.model.vocabulary))
    records = min(query.indexed, MAX_EXAMPLES)
    # An example's own record is counted in df already.
    seen = _features(examples, df / (records + 1))
    new = _features(cases, (df + 1) / (records + 2))
    chosen = examples["chosen"]
    odds = np.full(len(cases), (chosen.sum() + 1) / ((~chosen).sum() + 1))
    for values, asked in zip(seen, new, strict=True):
        odds *= _likelihood_ratios(values, chosen, asked)
    probabilities: Floats = odds / (1 + odds)
    return probabilities


def _features(cases: Entries, shares: Floats) -> tuple[Entries, ...]:
    tfidf = cases["frequency"] * -np.log2(shares[cases["keyphrase"]])
    return tfidf, cases["position"], cases["length"], cases["links"]


def _likelihood_ratios(values: Entries, chosen: Flags, asked: Entries) -> Floats:
    """Return P(interval | yes) / P(interval | no), with Laplace's smoothing.

    A count is its own interval. Other values are cut into intervals of equal frequency.
    """
    if values.dtype.kind == "i" or not len(values):
        cuts = np.arange(INTERVALS - 1)
    else:
        cuts = np.sort(values)[np.arange(1, INTERVALS) * len(values) // INTERVALS]
    intervals = cuts.searchsorted(values)
    yes, no = (sums(intervals, side, INTERVALS) + 1 for side in (chosen, ~chosen))
    ratios: Floats = (yes / yes.sum()) / (no / no.sum())
    return ratios[cuts.searchsorted(asked)]
