"""Refitting a domain's idf table and ranker: on request, as it grows, and after an upgrade."""

import io

from django.db.models import Exists, OuterRef

import keyco.learning.training
from indexer.models import Domain, Indexing, Job, Training
from indexer.services.db.changes import latest_change, log_changes
from indexer.services.db.locking import locked
from indexer.services.jobs.scheduling import start_job
from indexer.services.suggestions.encoder_training import fit_encoder, own_encoder, set_encoder
from indexer.services.suggestions.live_models import load_model
from indexer.services.suggestions.model_cache import Checkpoint, cached_ahead, clear_cache
from indexer.services.suggestions.training_data import indexed_records, keyphrases_of
from keyco.errors import KeycoError
from keyco.learning.storage import read_training, save_training
from keyco.progress import Progress, silent
from keyco.text.encoder import Encoder

GROWTH = 0.2
MIN_GROWTH = 10


def train(domain: Domain, progress: Progress = silent) -> Training:
    """Fit and store a new training. Suggestions rest on the last one until then."""
    return _train(domain, own_encoder(domain), progress)


def train_with_encoder(domain: Domain, name: str, progress: Progress = silent) -> Training:
    """Give the domain this encoder, or `none`, and train it.

    A ranker that has seen every change would only come out the same, and is kept.
    """
    encoder = set_encoder(domain, name)
    training = domain.trainings.defer("weights").last()
    # Storing a training is itself a change.
    if not training or latest_change(domain)[0] > training.revision + 1 or _is_outdated(domain):
        return _train(domain, encoder, progress)
    if encoder:
        fit_encoder(domain, encoder, load_model(domain), progress)
    return training


def _train(domain: Domain, encoder: Encoder | None, progress: Progress) -> Training:
    revision, stamp = latest_change(domain)
    model = keyco.learning.training.train(
        indexed_records(domain),
        language=domain.language,
        vocabulary=keyphrases_of(domain),
        progress=progress,
    )
    weights = io.BytesIO()
    save_training(model, weights)
    training = Training(
        domain=domain, revision=revision, record_count=len(model), weights=weights.getvalue()
    )
    checkpoint = Checkpoint(model, training.stamp)
    checkpoint.move_to(revision, stamp)
    # The cache comes first, so that no process on this machine has to rebuild the model.
    with cached_ahead(domain, checkpoint), locked(domain):
        # One that began later and finished sooner, as an import's may, has seen more.
        if later := domain.trainings.filter(revision__gt=revision).last():
            return later
        log_changes(domain)
        domain.trainings.all().delete()
        training.save()
    clear_cache(domain, keep=checkpoint)
    if encoder:
        fit_encoder(domain, encoder, model, progress)
    return training


def train_if_grown(domain: Domain) -> None:
    """Start training in the background, if the domain has grown enough since the last time."""
    if not domain.importing and _has_grown(domain):
        _start_training(domain)


def train_outdated_domains() -> None:
    """Start training each domain that was last trained on other features or text analysis."""
    for domain in Domain.objects.all():
        if not domain.importing and _is_outdated(domain):
            _start_training(domain)


def run_training(job: Job, progress: Progress) -> dict[str, int]:
    if "encoder" in job.params:
        training = train_with_encoder(job.domain, job.params["encoder"], progress)
    else:
        training = train(job.domain, progress)
    return {"records": training.record_count}


def _start_training(domain: Domain) -> None:
    waiting = domain.jobs.filter(kind="train", status__in=Job.UNFINISHED)
    if not waiting.exists():
        with locked(domain):
            if not waiting.exists():
                start_job("train", domain)


def _is_outdated(domain: Domain) -> bool:
    training = domain.trainings.last()
    try:
        return training is not None and read_training(io.BytesIO(training.weights)).outdated
    except KeycoError:  # A damaged one needs replacing just as much.
        return True


def _has_grown(domain: Domain) -> bool:
    trained_on = domain.trainings.values_list("record_count", flat=True).last() or 0
    # A record without keyphrases teaches nothing, and would make training due for ever.
    indexed = domain.records.indexed()
    uses = Indexing.objects.filter(record=OuterRef("pk"))
    enough = trained_on + max(MIN_GROWTH, GROWTH * trained_on)
    return indexed.count() >= enough and indexed.filter(Exists(uses)).count() >= enough
