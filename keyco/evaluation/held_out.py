"""Putting records to a model so that none is helped by its own keyphrases.

A record that the model has learned, under whatever id, is left out of its counts. A ranker cannot
forget in that way, so for such records it is fitted again without them, fold by fold.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from keyco.errors import KeycoError
from keyco.evaluation.metrics import Reference
from keyco.keyphrases import Keyphrase
from keyco.learning.model import DomainModel
from keyco.learning.rescoring.rescorer import fine_tuned
from keyco.learning.training import train
from keyco.messages import Message
from keyco.progress import Progress
from keyco.records import Record
from keyco.text.terms import checksum

FOLDS = 5


@dataclass(frozen=True, slots=True, eq=False)
class HeldOutRecord:
    """A record to score."""

    record: Record
    reference: Reference
    leave_out: str | None
    """The id under which the model knows the same text."""


def sample(records: Iterable[Record], size: int) -> list[Record]:
    """Pick at random, yet the same records in whatever order they come."""
    return sorted(records, key=lambda record: (record.digest, record.id))[:size]


class HeldOut:
    """The records that have keyphrases, and the models that may answer for them."""

    def __init__(
        self, model: DomainModel, records: Iterable[Record], training: Iterable[Record]
    ) -> None:
        self._model = model
        self._training_source = training
        scored = [self._labelled(record) for record in records if record.keyphrases]
        if not scored:
            raise KeycoError(Message("no record has keyphrases to compare the suggestions with"))
        ids = self._ids_by_text(scored)
        self._copies = {copy for each in ids.values() for copy in each[1:]}
        self.cases = [
            HeldOutRecord(
                record, Reference(record, model.language), ids.get(record.digest, [None])[0]
            )
            for record in scored
        ]
        self.known = [case for case in self.cases if case.leave_out is not None]

    @cached_property
    def rankerless_model(self) -> DomainModel:
        """The model for every method without a ranker. It holds no scored text twice."""
        if not self._copies:
            return self._model
        language = self._model.language
        return self._with_same_settings(
            DomainModel.build(self._training, language=language, vocabulary=self._vocabulary)
        )

    def folds(self, progress: Progress) -> Iterator[tuple[DomainModel, list[HeldOutRecord]]]:
        """Yield the cases in groups, each with a model whose ranker was fitted on none of them."""
        if new := [case for case in self.cases if case.leave_out is None]:
            yield self._model, new
        texts = sorted({case.record.digest for case in self.known})
        # A sample of a large domain fits into a single fold.
        count = min(len(texts), math.ceil(FOLDS * len(texts) / max(1, len(self._model))))
        for fold in range(count):
            held = set(texts[fold::count])
            model = self.trained_without(held, progress)
            model.add(record for record in self._training if record.digest in held)
            yield model, [case for case in self.known if case.record.digest in held]

    def trained_without(self, digests: Container[str], progress: Progress) -> DomainModel:
        """Return a model with the same settings, which has never seen these texts."""
        model = train(
            (record for record in self._training if record.digest not in digests),
            language=self._model.language,
            vocabulary=self._vocabulary,
            progress=progress,
        )
        if semantics := self._model.semantics:
            model.semantics = fine_tuned(
                model, semantics.embed, semantics.labels, self._training, progress
            )
        return self._with_same_settings(model)

    def _with_same_settings(self, model: DomainModel) -> DomainModel:
        model.closed = self._model.closed
        model.lambdas = self._model.lambdas
        model.thesauri_only = self._model.thesauri_only
        return model

    def _ids_by_text(self, records: Sequence[Record]) -> dict[str, Sequence[str | None]]:
        """Return, by digest, the ids under which the model has learned each record's text."""
        index = self._model.records
        digests = {checksum(r.digest): r.digest for r in records}
        same = np.isin(index.digests.values, np.array(list(digests), np.uint64))
        ids = defaultdict(list)
        for row in (same & index.present.values).nonzero()[0].tolist():
            ids[digests[int(index.digests.values[row])]].append(index.ids.text(row))
        return {digest: sorted(each) for digest, each in ids.items()}

    @cached_property
    def _training(self) -> list[Record]:
        records = [record for record in self._training_source if record.id not in self._copies]
        if not records:
            raise KeycoError(
                Message(
                    "the model has learned {count} of these records: give its records as "
                    "`training`, so that it can be fitted again without them",
                    count=len(self.known),
                )
            )
        return records

    @cached_property
    def _vocabulary(self) -> list[Keyphrase]:
        vocabulary = self._model.vocabulary
        every = (vocabulary[number] for number in range(len(vocabulary)))
        return [keyphrase for keyphrase in every if keyphrase.key]

    def _labelled(self, record: Record) -> Record:
        """Name the keyphrases that are given only by URI or number, as suggestions would."""
        named = (
            each if each.label else Keyphrase(self._labels.get(each.handle) or each.handle)
            for each in record.keyphrases
        )
        return replace(record, keyphrases=tuple(named), source=None)

    @cached_property
    def _labels(self) -> dict[str, str]:
        vocabulary = self._model.vocabulary
        current = vocabulary.follow_successors(
            vocabulary.find([k.handle for k in self._vocabulary])
        )
        return {
            name: vocabulary[number].label
            for keyphrase, number in zip(self._vocabulary, current, strict=True)
            for name in (keyphrase.handle, keyphrase.key)
        }
