"""Examples for the ranker: what it would see of a record, and what it should answer."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from keyco.arrays import Flags, Ints, find, keyed, offsets, segment_ids
from keyco.learning.batch import BATCH_SIZE, Batch
from keyco.learning.features import ranker_input
from keyco.learning.index.labels import label_terms
from keyco.learning.model import DomainModel
from keyco.learning.ranker.fitting import Examples
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.records import Record
from keyco.text.analysis import batches_by_language
from keyco.text.terms import phrase_hashes

_WITHHOLD_ALL = 0.15
_WITHHOLD = {"classes": 0.45, "keywords": 0.45}
_WITHHOLD_OTHER = 0.08


def examples_of(batch: Batch, *, fitting: bool) -> Examples:
    shortlist = Shortlist(batch, fitting=fitting)
    return Examples(ranker_input(shortlist), targets_of(shortlist))


def batches_of(model: DomainModel, records: Sequence[Record]) -> Iterator[Batch]:
    for language, positions in batches_by_language(records, model.language, BATCH_SIZE):
        yield Batch(model, [records[at] for at in positions], language)


def held_out_batches(model: DomainModel, records: Iterable[Record]) -> Iterator[Batch]:
    """Yield indexed records as they might arrive, each batch with a model that is without them.

    Records with neighbouring ids are set aside together. They tend to come from one journal issue
    or one series, and a new record seldom has such siblings in the model: a ranker that had
    counted on them would promise too much.
    """
    ordered = sorted({record.id: record for record in records}.values(), key=lambda each: each.id)
    size = max(1, min(BATCH_SIZE, len(model) // 14), len(model) // 100)
    for start in range(0, len(ordered), size):
        block = ordered[start : start + size]
        positions, rows = model.records.find(record.id for record in block)
        for at, row in zip(positions.tolist(), rows.tolist(), strict=True):
            chosen = tuple(map(model.vocabulary.__getitem__, model.records.keyphrases[row]))
            block[at] = replace(as_it_might_arrive(block[at]), keyphrases=chosen)
        yield from batches_of(model.without(rows), block)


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


def targets_of(shortlist: Shortlist) -> Flags:
    """Mark each record's keyphrases or, if the model lacks one, the first item with its stems."""
    batch, model = shortlist.batch, shortlist.batch.model
    chosen = [each for record in batch.records for each in record.keyphrases]
    records = segment_ids(np.array([len(record.keyphrases) for record in batch.records]))
    numbers = model.vocabulary.find([each.handle for each in chosen])
    known = numbers >= 0
    known[known] = model.exists(numbers[known])
    listed = keyed(shortlist.records[shortlist.is_keyphrase], shortlist.keyphrases)
    targets = shortlist.padded(find(np.sort(keyed(records, numbers)[known]), listed)[1]) > 0

    new = (~known).nonzero()[0]
    terms, lengths, _ = label_terms([chosen[at].label for at in new.tolist()], batch.language)
    wanted = _hashes(records.take(new), terms["stem"], lengths)
    offered = _hashes(shortlist.records, shortlist.words.terms["stem"], shortlist.lengths)
    worded = shortlist.lengths.nonzero()[0]
    targets[worded[np.intersect1d(wanted, offered, return_indices=True)[2]]] = True
    return targets


def _hashes(records: Ints, stems: Ints, lengths: Ints) -> Ints:
    """Return a key for each wording that has a word."""
    records, lengths = records[lengths > 0], lengths[lengths > 0]
    return keyed(records, phrase_hashes(stems, offsets(lengths), lengths))
