"""The probability that a record has a keyphrase, given its text and its other keyphrases.

The ranker, which leaves the record out, sees only the text and the metadata. A logistic regression
adds what the record's other keyphrases tell. It is fitted on the domain's own records, by
pseudo-likelihood: each keyphrase that a record has is in turn hidden, and predicted from the rest.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from keyco.arrays import Flags, Floats, Ints
from keyco.keyphrases import fold
from keyco.learning.model import DomainModel
from keyco.omissions.findings import Companion, Omission, has_already
from keyco.omissions.leaving_out import assigned_without_themselves
from keyco.records import Record
from keyco.suggestions import Suggestion

USUAL_WEIGHTS = {
    "bias": 0.0,
    "ranker": 1.0,
    "other_keyphrases": -0.2,
    "mutual_information": 0.75,
    "given_companion": 0.5,
    "part_of_a_label": -2.0,
    "holds_a_label": -2.0,
    "broader": -3.0,
    "narrower": -1.0,
}
"""The mean of the weights' Gaussian prior, so the weights of a domain with few records."""

_LOWEST_RANKER_PROBABILITY = 0.02
_PRIOR_PRECISION = 2.0
_TELLING_SHARE, _TELLING_RECORDS = 0.25, 2
_WORD = re.compile(r"\w+")


class _Described(NamedTuple):
    record: Record
    carried: Ints
    suggestions: Sequence[Suggestion]
    is_carried: Flags
    shared: Floats
    """The other records with both; shape (suggestions, carried)."""
    features: Floats
    """Shape (suggestions, weights)."""


class OmissionFinder:
    """Judges the records that a model has learned. Its weights are fitted on `sample`."""

    def __init__(self, model: DomainModel, sample: Sequence[Record] = ()) -> None:
        self._model = model
        self._words, self._ancestors = cache(self._find_words), cache(self._find_ancestors)
        self.weights = _fitted(list(self._described(sample)))

    def find(self, records: Sequence[Record], lowest: float = 0.0) -> Iterator[Omission]:
        """Yield, record by record, what each lacks with at least the `lowest` probability."""
        for each in self._described(records):
            probabilities = expit(each.features @ self.weights)
            for at in (~each.is_carried & (probabilities >= lowest)).nonzero()[0].tolist():
                suggestion = each.suggestions[at]
                carried = (self._model.vocabulary[number] for number in each.carried)
                if suggestion.keyphrase and not has_already(carried, suggestion.keyphrase):
                    yield Omission(
                        each.record,
                        suggestion.keyphrase,
                        round(float(probabilities[at]), 4),
                        suggestion.spans,
                        self._companion(each.carried, each.shared[at]),
                    )

    def _described(self, records: Sequence[Record]) -> Iterator[_Described]:
        index = self._model.records
        assigned = assigned_without_themselves(self._model, records, _LOWEST_RANKER_PROBABILITY)
        for at, row in zip(*index.find(record.id for record in records), strict=True):
            if assigned[at]:
                yield self._describe(records[at], index.keyphrases[row], assigned[at])

    def _describe(
        self, record: Record, carried: Ints, suggestions: Sequence[Suggestion]
    ) -> _Described:
        """Describe each suggestion k by the record's keyphrases c other than k.

        All counts are without the record. The mutual information of k and c is weighted by
        1 - p(c): what the text had foretold, the ranker has used already.
        """
        model = self._model
        numbers = model.vocabulary.find([s.keyphrase.handle for s in suggestions if s.keyphrase])
        probabilities = np.array([each.score for each in suggestions])
        same = numbers[:, None] == carried
        is_carried, others = same.any(axis=1), np.maximum((~same).sum(axis=1), 1)
        every, places = np.unique(np.append(numbers, carried), return_inverse=True)
        [among] = model.graph.among(every[None])
        shared = among[np.ix_(places[: len(numbers)], places[len(numbers) :])]
        shared = (shared - is_carried[:, None].astype(float)) * ~same
        uses = model.uses[numbers] - is_carried
        carried_uses = model.uses[carried] - 1
        expected = uses[:, None] * (carried_uses / max(len(model) - 1, 1))
        information = np.log((shared + 0.5) / (expected + 0.5)) * ~same
        columns = {
            "bias": np.ones(len(numbers)),
            "ranker": logit(probabilities.clip(1e-4, 1 - 1e-4)),
            "other_keyphrases": np.log(others),
            "mutual_information": information @ (1 - probabilities @ same) / np.sqrt(others),
            "given_companion": (shared / (carried_uses + 2)).max(axis=1),
            **self._inclusions(numbers.tolist(), carried.tolist()),
        }
        features = np.array([columns[name] for name in USUAL_WEIGHTS], float).T
        return _Described(record, carried, suggestions, is_carried, shared, features)

    def _inclusions(self, numbers: list[int], carried: list[int]) -> dict[str, list[bool]]:
        """Mark those that are more or less general than a carried one, by words or by links."""
        labels = [self._words(number) for number in carried]
        above = set().union(*map(self._ancestors, carried))
        return {
            "part_of_a_label": [any(map(self._words(k).__lt__, labels)) for k in numbers],
            "holds_a_label": [any(map(self._words(k).__gt__, labels)) for k in numbers],
            "broader": [k in above for k in numbers],
            "narrower": [not self._ancestors(k).isdisjoint(carried) for k in numbers],
        }

    def _find_words(self, number: int) -> frozenset[str]:
        label = fold(self._model.vocabulary[number].label)
        return frozenset(_WORD.findall(label) or [label])

    def _find_ancestors(self, number: int) -> frozenset[int]:
        vocabulary, found, level = self._model.vocabulary, set[int](), {number}
        while handles := [handle for each in level for handle in vocabulary[each].broader]:
            level = set(vocabulary.find(handles).tolist()) - found - {-1, number}
            found |= level
        return frozenset(found)

    def _companion(self, carried: Ints, shared: Floats) -> Companion | None:
        uses = self._model.uses[carried] - 1
        shares = shared / (uses + 2)
        best = np.lexsort((self._model.vocabulary.identities(carried), -shares))[0]
        if shares[best] < _TELLING_SHARE or shared[best] < _TELLING_RECORDS:
            return None
        return Companion(self._model.vocabulary[carried[best]], int(uses[best]), int(shared[best]))


def _fitted(described: Sequence[_Described]) -> Floats:
    """Return the logistic regression's most probable weights."""
    usual = np.array(list(USUAL_WEIGHTS.values()))
    if not described:
        return usual
    features = np.vstack([each.features for each in described])
    targets = np.concatenate([each.is_carried for each in described])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logits, drift = features @ weights, weights - usual
        loss = np.logaddexp(0, logits).sum() - logits[targets].sum()
        gradient = features.T @ (expit(logits) - targets)
        return loss + _PRIOR_PRECISION * drift @ drift / 2, gradient + _PRIOR_PRECISION * drift

    weights: Floats = minimize(loss_and_gradient, usual, jac=True, method="L-BFGS-B").x
    return weights
