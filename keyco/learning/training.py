"""Training: a model of the records, with its ranker adjusted to them."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappush, heappushpop

import numpy as np

from keyco.arrays import Flags, firsts
from keyco.keyphrases import Keyphrase
from keyco.learning.fitting import Example, fit_ranker
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.learning.ranking import case_of
from keyco.learning.shortlist import Shortlist, make_shortlist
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
    for *_, record in sorted(sample):
        examples.append(example_of(model, record))
        progress(len(examples), len(sample))
    if any(example.right.any() for example in examples):
        model.ranker = fit_ranker(examples, model.ranker, lambda *_: progress(len(sample), None))
    return model


def example_of(model: DomainModel, record: Record) -> Example:
    """Return what the ranker would see if the record were new, and what it should answer."""
    query = Query(model, record)
    shortlist = make_shortlist(query, fitting=bool(len(query.left_out)))
    vocabulary = model.vocabulary
    own = [vocabulary[number] for number in query.left_out_keyphrases] or record.keyphrases
    return Example(case_of(shortlist), _right(shortlist, own))


def _right(shortlist: Shortlist, chosen: Sequence[Keyphrase]) -> Flags:
    """Mark each chosen keyphrase or, where the model lacks it, the first item with its stems."""
    model = shortlist.query.model
    numbers = model.vocabulary.find([each.handle for each in chosen])
    known = numbers >= 0
    known[known] = shortlist.query.exists(numbers[known])
    right = np.zeros(shortlist.size + 1, np.bool_)
    right[shortlist.positions[numbers[known]]] = True

    new = [each.label for each, is_known in zip(chosen, known, strict=True) if not is_known]
    terms, lengths, _ = label_terms(new, model.language)
    wanted = phrase_hashes(
        terms["stem"], lengths.cumsum()[lengths > 0] - lengths[lengths > 0], lengths[lengths > 0]
    )
    items, words = shortlist.words
    starts = firsts(items).nonzero()[0]
    hashes = phrase_hashes(words["stem"], starts, np.diff(starts, append=len(items)))
    _, _, found = np.intersect1d(wanted, hashes, return_indices=True)
    right[items[starts[found]]] = True
    return right[:-1]
