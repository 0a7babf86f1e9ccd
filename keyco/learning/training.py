"""Training: a model of the records, with its ranker adjusted to them."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappush, heappushpop
from itertools import compress

import numpy as np

from keyco.arrays import Flags, Ints, offsets
from keyco.keyphrases import Keyphrase
from keyco.learning.fitting import Example, fit_ranker
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.learning.ranking import cases_of
from keyco.learning.shortlist import AT_ONCE, Shortlist, make_shortlists
from keyco.learning.vocabulary import label_terms
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.text.terms import phrase_hashes

MIN_RECORDS = 30
"""With fewer, the bundled ranker is better left as it is."""
MAX_EXAMPLES = 3_000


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
    examples = []
    for example in examples_of(model, [record for *_, record in sorted(sample)]):
        examples.append(example)
        progress(len(examples), len(sample))
    if any(example.right.any() for example in examples):
        model.ranker = fit_ranker(examples, model.ranker, lambda *_: progress(len(sample), None))
    return model


def examples_of(model: DomainModel, records: Sequence[Record]) -> Iterator[Example]:
    """Yield what the ranker would see if each record were new, and what it should answer."""
    for start in range(0, len(records), AT_ONCE):
        queries = [Query(model, record) for record in records[start : start + AT_ONCE]]
        shortlists = make_shortlists(queries, fitting=True)
        yield from map(Example, cases_of(shortlists), map(_right, shortlists))


def _right(shortlist: Shortlist) -> Flags:
    """Mark each chosen keyphrase or, where the model lacks it, the first item with its stems."""
    query, vocabulary = shortlist.query, shortlist.query.model.vocabulary
    chosen = [vocabulary[each] for each in query.left_out_keyphrases] or query.record.keyphrases
    numbers = vocabulary.find([each.handle for each in chosen])
    known = numbers >= 0
    known[known] = query.exists(numbers[known])
    right = np.zeros(shortlist.size + 1, np.bool_)
    right[shortlist.positions[numbers[known]]] = True

    new = [each.label for each in compress(chosen, ~known)]
    terms, lengths, _ = label_terms(new, query.model.language)
    wanted = _hashes(terms["stem"], lengths[lengths > 0])
    worded = shortlist.lengths.nonzero()[0]
    offered = _hashes(shortlist.words.terms["stem"], shortlist.lengths[worded])
    right[worded[np.intersect1d(wanted, offered, return_indices=True)[2]]] = True
    return right[:-1]


def _hashes(stems: Ints, lengths: Ints) -> Ints:
    return phrase_hashes(stems, offsets(lengths), lengths)
