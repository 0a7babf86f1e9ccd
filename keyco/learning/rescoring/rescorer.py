"""The rescorer: a network that corrects the ranker's probabilities by what the encoder finds."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from keyco.learning.batch import Batch
from keyco.learning.embeddings import (
    Embed,
    LabelEmbeddings,
    RecordEmbedder,
    Semantics,
    Whitening,
    embed_labels,
    keyed_labels,
)
from keyco.learning.examples import held_out_batches, targets_of
from keyco.learning.model import DomainModel
from keyco.learning.ranker.descent import Schedule, WeightedRows, fit_network
from keyco.learning.ranker.fitting import FINE_TUNING
from keyco.learning.ranker.network import Network
from keyco.learning.rescoring.features import Scored, as_matrix, rescoring_columns, scored
from keyco.learning.rescoring.storage import bundled_rescorer
from keyco.learning.training import MIN_RECORDS
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.text.encoder import Encoder

MAX_EXAMPLES = 1_500
_FROM_SCRATCH = Schedule(epochs=14, rate=2e-3, penalty=0.1)


def rescored(batch: Batch) -> Scored:
    """Return the learned method's last word on a batch.

    Without an encoder that is the ranker's. So it is for a label that is not embedded yet.
    """
    semantics = batch.model.semantics
    found = scored(batch, semantics)
    if semantics:
        for _, items, columns in rescoring_columns(found):
            known = columns["is_embedded"] == columns["is_keyphrase"]
            found.probabilities[items[known]] = semantics.rescorer(as_matrix(columns)[:, known])
    return found


def add_encoder(
    model: DomainModel,
    encoder: Encoder,
    records: Iterable[Record] = (),
    progress: Progress = silent,
) -> None:
    """Embed the model's labels, and fine-tune the rescorer on the records that it has learned."""
    labels = keyed_labels(model.vocabulary[each].label for each in range(len(model.vocabulary)))
    vectors = embed_labels(encoder, labels)
    embeddings = LabelEmbeddings.of(Whitening.fit(vectors), vectors)
    embed = RecordEmbedder(encoder, model.language)
    model.semantics = fine_tuned(model, embed, embeddings, records, progress)


def fine_tuned(
    model: DomainModel,
    embed: Embed,
    labels: LabelEmbeddings,
    records: Iterable[Record],
    progress: Progress = silent,
) -> Semantics:
    """Return semantics with the bundled rescorer, fine-tuned on the records if they suffice.

    It takes the records with the lowest digests. The ranker took the highest, so in a large domain
    its probabilities for these are as they will be for new records.
    """
    learned = (each for each in records if len(model.records.rows_of([each.id])))
    sample = sorted(learned, key=lambda each: (each.digest, each.id))[:MAX_EXAMPLES]
    semantics, examples = Semantics(embed, labels, bundled_rescorer()), []
    for batch in held_out_batches(model, sample if len(sample) >= MIN_RECORDS else []):
        for example in rescoring_examples(batch, semantics, fitting=True):
            examples.append(example)
            progress(len(examples), len(sample))
    if not any(each.targets.any() for each in examples):
        return semantics
    return Semantics(embed, labels, fit_rescorer(examples, semantics.rescorer))


def rescoring_examples(
    batch: Batch, semantics: Semantics, *, fitting: bool
) -> Iterator[WeightedRows]:
    """Yield each record's items. The unlikely ones are sampled, with weights 1 / their rate."""
    found = scored(batch, semantics, fitting=fitting)
    every_target = targets_of(found.shortlist)
    for record, items, columns in rescoring_columns(found):
        targets = every_target.take(items)
        hardness = 30 * columns["probability"] + 3 * columns["cosine_rank"] ** 1.5
        rate = np.where(targets, 1, np.clip(hardness, 0.1, 1))
        random = np.random.default_rng(int(batch.records[record].digest, 16))
        kept = random.random(len(rate)) < rate
        yield WeightedRows(as_matrix(columns).T[kept], targets[kept], 1 / rate[kept])


def fit_rescorer(examples: Sequence[WeightedRows], start: Network | None = None) -> Network:
    return fit_network(examples, start, FINE_TUNING if start else _FROM_SCRATCH)
