"""Giving a domain a sentence encoder, embedding its labels, and fitting its rescorer."""

import io
from uuid import UUID

from indexer.models import Domain, EncoderTraining, Job
from indexer.services.db.changes import keyphrases_may_have_changed
from indexer.services.db.locking import locked
from indexer.services.jobs.scheduling import start_job
from indexer.services.suggestions import label_vectors
from indexer.services.suggestions.live_encoders import (
    clear_fault,
    encoder_for,
    load_encoder,
    report_fault,
)
from indexer.services.suggestions.training_data import indexed_records
from keyco.errors import KeycoError
from keyco.learning.embeddings import LabelEmbeddings, RecordEmbedder, Whitening
from keyco.learning.model import DomainModel
from keyco.learning.rescoring.rescorer import MAX_EXAMPLES, fine_tuned
from keyco.learning.rescoring.storage import save_rescoring
from keyco.messages import Message
from keyco.progress import Progress
from keyco.text.encoder import Encoder

NO_ENCODER = "none"

_looked_at: dict[UUID | None, int] = {}
"""For each training, the domain's revision when this worker last looked for new labels."""


def set_encoder(domain: Domain, name: str) -> Encoder | None:
    """Load the encoder and give it to the domain, or else raise and change nothing."""
    name = name.strip()
    if not name:
        raise KeycoError(Message("name an encoder or its folder, or say `none`"))
    encoder = None if name.lower() == NO_ENCODER else load_encoder(name, download=True)
    domain.encoder = encoder.name if encoder else ""
    with locked(domain):
        domain.save(update_fields=["encoder"])
        if encoder:
            label_vectors.training_for(domain, encoder)
        else:
            label_vectors.forget_encoder(domain)
    return encoder


def own_encoder(domain: Domain) -> Encoder | None:
    """Load the domain's encoder, if it has one. If that fails, warn and return nothing."""
    domain.refresh_from_db(fields=["encoder"])
    try:
        return load_encoder(domain.encoder, download=True) if domain.encoder else None
    except KeycoError as error:
        report_fault(domain, error)
        return None


def fit_encoder(domain: Domain, encoder: Encoder, model: DomainModel, progress: Progress) -> None:
    """Embed the labels that are not yet, and fit the rescorer on top of the model's ranker."""
    with locked(domain):
        if not Domain.objects.filter(pk=domain.pk, encoder=encoder.name).exists():
            return
        training = label_vectors.training_for(domain, encoder)
    labels = label_vectors.labels_of(domain)
    label_vectors.drop_other_labels(training, labels)
    new = label_vectors.unembedded(training, labels)
    label_vectors.embed_and_store(training, encoder, new, progress)
    vectors, _ = label_vectors.read_vectors(training)
    embeddings = LabelEmbeddings.of(Whitening.fit(vectors), vectors)
    indexed = domain.records.indexed().order_by("digest", "identifier")
    identifiers = indexed.values_list("identifier", flat=True)[:MAX_EXAMPLES]
    sample = indexed_records(domain, list(identifiers))
    # Like the ranker, the rescorer is to serve whether or not the domain is closed later.
    model.closed = model.thesauri_only = False
    embed = RecordEmbedder(encoder, domain.language)
    weights = io.BytesIO()
    save_rescoring(fine_tuned(model, embed, embeddings, sample, progress), weights)
    with locked(domain):
        training.store_weights(weights.getvalue())
    clear_fault(domain)


def embed_new_labels() -> None:
    """Start a job for each domain whose reviews or managers have brought new labels."""
    for training in EncoderTraining.objects.exclude(stamp=None).defer("weights"):
        domain = training.domain
        busy = domain.jobs.filter(kind__in=("embed", "train"), status__in=Job.UNFINISHED)
        if domain.importing or busy.exists():
            continue
        seen = _looked_at.get(training.stamp, 0)
        _looked_at[training.stamp] = domain.revision
        if keyphrases_may_have_changed(domain, seen) and label_vectors.unembedded(
            training, label_vectors.labels_of(domain)
        ):
            try:
                encoder_for(training, download=True)
            except KeycoError as error:
                report_fault(domain, error)
            else:
                start_job("embed", domain)


def run_embedding(job: Job, progress: Progress) -> dict[str, int]:
    training = EncoderTraining.objects.filter(domain=job.domain).defer("weights").first()
    new = (
        label_vectors.unembedded(training, label_vectors.labels_of(job.domain)) if training else {}
    )
    if training and new:
        label_vectors.embed_and_store(training, encoder_for(training, download=True), new, progress)
    return {"labels": len(new)}
