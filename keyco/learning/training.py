"""Training: a model of the records, with its ranker fine-tuned on them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import heappush, heappushpop
from itertools import compress

import numpy as np

from keyco.arrays import Flags, Ints, offsets
from keyco.keyphrases import Keyphrase
from keyco.learning.features import ranker_inputs
from keyco.learning.index.classifiers import fit_classifiers
from keyco.learning.index.labels import label_terms
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.learning.ranker.fitting import MANY_EXAMPLES, Example, fit_ranker
from keyco.learning.retrieval.shortlist import Shortlist, make_shortlists
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.text.terms import phrase_hashes

MIN_RECORDS = 30
"""With fewer, the bundled ranker is better left as it is."""
MAX_EXAMPLES = 12_000
_BLOCK_SIZE = 36
_WITHHOLD_ALL = 0.15
_WITHHOLD = {"classes": 0.45, "keywords": 0.45}
_WITHHOLD_OTHER = 0.08


def train(
    records: Iterable[Record],
    *,
    language: str,
    vocabulary: Iterable[Keyphrase] = (),
    progress: Progress = silent,
) -> DomainModel:
    """Return a trained model. The order of the records makes no difference."""
    sample: list[tuple[str, str, int, Record]] = []

    def sampled() -> Iterator[Record]:
        for number, record in enumerate(record for record in records if record.keyphrases):
            push = heappush if len(sample) < MAX_EXAMPLES else heappushpop
            push(sample, (record.digest, record.id, number, record))
            yield record

    model = DomainModel.build(
        sampled(), language=language, vocabulary=vocabulary, progress=progress
    )
    if len(sample) < MIN_RECORDS:
        return model
    model.classifiers = fit_classifiers(model.records, model.vocabulary)
    ordered, done = [record for *_, record in sorted(sample)], 0

    def examples_of(some: Sequence[Record]) -> Iterator[Example]:
        nonlocal done
        for example in examples_of_indexed(model, some):
            progress(done := done + 1, len(ordered))
            yield example

    examples = list(examples_of(ordered[:MANY_EXAMPLES]))
    if any(example.targets.any() for example in examples):
        further = examples_of(ordered[MANY_EXAMPLES:])
        model.ranker = fit_ranker(examples, model.ranker, lambda *_: progress(done, None), further)
    return model


def examples_of_indexed(model: DomainModel, records: Iterable[Record]) -> Iterator[Example]:
    """Yield what the ranker would see if each record were new, and what it should answer."""
    for block, chosen in held_out_blocks(model, records):
        yield from _examples(model, block, chosen, fitting=True)


def held_out_blocks(
    model: DomainModel, records: Iterable[Record]
) -> Iterator[tuple[list[Record], list[list[Keyphrase]]]]:
    """Yield records as they might arrive, and their keyphrases, while the model is without them.

    Records with neighbouring ids are set aside together. They tend to come from one journal issue
    or one series, and a new record seldom has such siblings in the model: a ranker that had
    counted on them would promise too much.
    """
    ordered = sorted({record.id: record for record in records}.values(), key=lambda each: each.id)
    # Each block has the centroids measured again, which takes longer in a large domain.
    size = max(1, min(_BLOCK_SIZE, len(model) // 14), len(model) // 100)
    for start in range(0, len(ordered), size):
        block = ordered[start : start + size]
        rows = np.concatenate([model.records.rows_of([record.id]) for record in block])
        chosen = [[model.vocabulary[k] for k in model.records.keyphrases[row]] for row in rows]
        with model.without(rows):
            yield list(map(as_it_might_arrive, block)), chosen


def examples_of_new(model: DomainModel, records: Sequence[Record]) -> list[Example]:
    """Return the same for records that the model has never seen."""
    return _examples(model, records, [record.keyphrases for record in records], fitting=False)


def as_it_might_arrive(record: Record) -> Record:
    """Withhold metadata at random, since new records often lack what the indexed ones have.

    Class codes above all tend to be given together with the keyphrases.
    """
    if not record.metadata:
        return record
    generator = random.Random(record.digest)
    if generator.random() < _WITHHOLD_ALL:
        return replace(record, metadata={})
    kept = {
        name: values
        for name, values in sorted(record.metadata.items())
        if generator.random() >= _WITHHOLD.get(name, _WITHHOLD_OTHER)
    }
    return replace(record, metadata=kept)


def _examples(
    model: DomainModel,
    records: Sequence[Record],
    chosen: Sequence[Sequence[Keyphrase]],
    *,
    fitting: bool,
) -> list[Example]:
    shortlists = make_shortlists([Query(model, record) for record in records], fitting=fitting)
    return list(map(Example, ranker_inputs(shortlists), map(targets_of, shortlists, chosen)))


def targets_of(shortlist: Shortlist, chosen: Sequence[Keyphrase]) -> Flags:
    """Mark each chosen keyphrase or, where the model lacks it, the first item with its stems."""
    query, vocabulary = shortlist.query, shortlist.query.model.vocabulary
    numbers = vocabulary.find([each.handle for each in chosen])
    known = numbers >= 0
    known[known] = query.exists(numbers[known])
    targets = np.zeros(shortlist.size + 1, np.bool_)
    targets[shortlist.positions[numbers[known]]] = True

    new = [each.label for each in compress(chosen, ~known)]
    terms, lengths, _ = label_terms(new, query.language)
    wanted = _hashes(terms["stem"], lengths[lengths > 0])
    worded = shortlist.lengths.nonzero()[0]
    offered = _hashes(shortlist.words.terms["stem"], shortlist.lengths[worded])
    targets[worded[np.intersect1d(wanted, offered, return_indices=True)[2]]] = True
    return targets[:-1]


def _hashes(stems: Ints, lengths: Ints) -> Ints:
    return phrase_hashes(stems, offsets(lengths), lengths)
