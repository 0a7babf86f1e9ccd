"""Training: a model of the records, with its ranker fine-tuned on them."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappush, heappushpop

import numpy as np

from keyco.keyphrases import Keyphrase
from keyco.learning.classifying.ridge import fit_classifiers
from keyco.learning.classifying.softmax import fit_factors
from keyco.learning.examples import examples_of, held_out_batches
from keyco.learning.model import DomainModel
from keyco.learning.ranker.fitting import Examples, fit_ranker
from keyco.progress import Progress, silent
from keyco.records import Record

MIN_RECORDS = 30
"""With fewer, the bundled ranker is better left as it is."""
EXAMPLES = 3_500, 15_000
"""The fewest and the most records that the ranker is fitted on. Between them, it is a sixth."""
_FIRST_PASS_EXAMPLES = 600, 2_500
_ONE_SEEN_IN = 12


def train(
    records: Iterable[Record],
    *,
    language: str,
    vocabulary: Iterable[Keyphrase] = (),
    progress: Progress = silent,
) -> DomainModel:
    """Return a trained model. The order of the records makes no difference."""
    highest: list[tuple[str, str, int, Record]] = []

    def sampled() -> Iterator[Record]:
        for number, record in enumerate(record for record in records if record.keyphrases):
            push = heappush if len(highest) < EXAMPLES[1] else heappushpop
            push(highest, (record.digest, record.id, number, record))
            yield record

    model = DomainModel.build(
        sampled(), language=language, vocabulary=vocabulary, progress=progress
    )
    if len(highest) >= MIN_RECORDS:
        highest.sort(reverse=True)
        sample = [record for *_, record in highest[: max(len(model) // 6, EXAMPLES[0])]]
        fit_classifiers_for(model, sample, lambda *_: progress(len(model), None))
        _fine_tune(model, sample, progress)
    return model


def fit_classifiers_for(model: DomainModel, sample: Sequence[Record], progress: Progress) -> None:
    """Fit the regressions and the factors, for a ranker that will be fitted on the sample.

    The factors cannot leave a record out, so they are fitted without most of the sample. From the
    rest the ranker learns to do without them, as it must for a record that is reopened.
    """
    model.classifiers = fit_classifiers(model.records, model.vocabulary)
    unseen = (record.id for at, record in enumerate(sample) if at % _ONE_SEEN_IN)
    model.factors = fit_factors(model, model.records.rows_of(unseen), progress)


def _fine_tune(model: DomainModel, sample: Sequence[Record], progress: Progress) -> None:
    """The first network only has to find the top k, so a part of the sample does for it."""
    done, first = 0, int(np.clip(len(sample) // 3, *_FIRST_PASS_EXAMPLES))

    def examples(records: Sequence[Record]) -> Iterator[Examples]:
        nonlocal done
        for batch in held_out_batches(model, records):
            yield examples_of(batch, fitting=True)
            progress(done := done + len(batch), len(sample))

    kept = [each.halved() for each in examples(sample[:first])]
    if any(each.targets.any() for each in kept):
        further = examples(sample[first:])
        model.ranker = fit_ranker(
            kept, model.ranker, lambda *_: progress(done, None), further, len(sample)
        )
