"""The indexed records that probably deserve a concept which few or none of them carry.

The domain's model is a poor judge of that: it has learned that indexers pass the concept's labels
over, though they could not have chosen it. So each text is also put to a model that has these
concepts and no records, and so goes by their labels and synonyms alone.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from keyco.keyphrases import Keyphrase
from keyco.learning.model import DomainModel
from keyco.omissions.findings import Omission, has_already
from keyco.omissions.leaving_out import assigned_without_themselves
from keyco.records import Record
from keyco.suggestions import Suggestion

_LOWEST_PROBABILITY = 0.01
# What the odds are multiplied by, if the record carries such a keyphrase.
_REPLACED, _SPLIT, _BROADER, _RELATED = 1000.0, 30.0, 5.0, 2.0


class NewConceptFinder:
    """`successors` has the handles of each deprecated keyphrase's successors, by its own handle."""

    def __init__(
        self,
        model: DomainModel,
        concepts: Sequence[Keyphrase],
        successors: Mapping[str, Collection[str]],
    ) -> None:
        self._model, self._successors = model, successors
        self._concepts = {each.handle: each for each in concepts}
        self._factors = _factors(self._concepts, successors)
        self._by_labels = DomainModel(model.language, model.idf_table)
        self._by_labels.closed = True
        self._by_labels.put_keyphrases(replace(each, listed=True) for each in concepts)

    def find(self, records: Sequence[Record], lowest: float = 0.0) -> Iterator[Omission]:
        """Yield, record by record, the concepts that have at least the `lowest` score.

        With p the two models' probabilities, the odds are those of 1 - Π(1 - p), and at least 1 %.
        The most telling of the record's own keyphrases multiplies them.
        """
        assigned = (
            assigned_without_themselves(model, records, _LOWEST_PROBABILITY)
            for model in (self._by_labels, self._model)
        )
        for record, *of_each_model in zip(records, *assigned, strict=True):
            found = [_by_handle(each, self._concepts) for each in of_each_model]
            tied = [self._factors.get(each.handle, {}) for each in record.keyphrases]
            for handle in sorted(set[str]().union(*found, *tied)):
                suggestions = [each[handle] for each in found if handle in each]
                factor = max((each.get(handle, 1.0) for each in tied), default=1.0)
                score, concept = _score(suggestions, factor), self._concepts[handle]
                if score >= lowest and not has_already(self._kept(record, concept), concept):
                    spans = next((each.spans for each in suggestions if each.spans), ())
                    yield Omission(record, concept, score, spans)

    def _kept(self, record: Record, concept: Keyphrase) -> list[Keyphrase]:
        """Return the record's keyphrases in full, but for those that the concept succeeds."""
        handles = [each.handle for each in record.keyphrases]
        kept = [each for each in handles if concept.handle not in self._successors.get(each, ())]
        vocabulary = self._model.vocabulary
        return [vocabulary[number] for number in vocabulary.find(kept) if number >= 0]


def _factors(
    concepts: Mapping[str, Keyphrase], successors: Mapping[str, Collection[str]]
) -> dict[str, dict[str, float]]:
    """Return the factor for each concept, by the handle of the keyphrase that a record carries."""
    factors: dict[str, dict[str, float]] = {}
    for handle, concept in concepts.items():
        for relatives, factor in (concept.related, _RELATED), (concept.broader, _BROADER):
            for relative in relatives:
                factors.setdefault(relative, {})[handle] = factor
    for deprecated, handles in successors.items():
        for handle in concepts.keys() & handles:
            factors.setdefault(deprecated, {})[handle] = _SPLIT if len(handles) > 1 else _REPLACED
    return factors


def _by_handle(suggestions: Iterable[Suggestion], wanted: Collection[str]) -> dict[str, Suggestion]:
    assigned = ((each.keyphrase.handle, each) for each in suggestions if each.keyphrase)
    return {handle: each for handle, each in assigned if handle in wanted}


def _score(suggestions: Iterable[Suggestion], factor: float) -> float:
    against = 1 - _LOWEST_PROBABILITY
    for each in suggestions:
        against *= 1 - each.score
    in_favour = factor * (1 - against)
    return round(in_favour / (in_favour + against), 4)
