"""An up-to-date model: from this machine's cache if that can catch up, or else built anew."""

import io
import logging
from collections.abc import Set

from indexer.models import Domain
from indexer.services.db.changes import latest_change
from indexer.services.suggestions.catching_up import (
    FEW_KEYPHRASES,
    FEW_RECORDS,
    catch_up,
    latest_training,
)
from indexer.services.suggestions.model_cache import (
    Checkpoint,
    clear_cache,
    read_cache,
    write_cache,
)
from indexer.services.suggestions.training_data import indexed_records, keyphrases_of
from keyco.learning.model import DomainModel
from keyco.learning.storage import read_training
from keyco.text.languages import analysis_language

logger = logging.getLogger(__name__)

_WORTH_CACHING = 200
"""Catching up with more revisions than this, on loading, takes longer than saving the model."""


def load_checkpoint(domain: Domain, languages: Set[str] = frozenset()) -> Checkpoint:
    """Return the model, with its labels indexed for texts in these languages."""
    checkpoint, worth_caching = _up_to_date(domain, languages)
    if worth_caching:
        _cache(domain, checkpoint)
    return checkpoint


def refresh_cache(domain: Domain, languages: Set[str]) -> bool:
    """Cache the model as it is now, and say whether that could be done."""
    return _cache(domain, _up_to_date(domain, languages)[0])


def is_small(domain: Domain) -> bool:
    """Whether a request has time to build the model."""
    indexed = domain.records.indexed()
    return not (indexed[FEW_RECORDS:].exists() or domain.keyphrases.all()[FEW_KEYPHRASES:].exists())


def pending_languages(domain: Domain) -> set[str]:
    """Return the languages that indexers' next records are analysed in."""
    pending = domain.records.pending().order_by()
    pairs = pending.values_list("language", "identified_language").distinct()
    return {analysis_language(stated or found or domain.language) for stated, found in pairs}


def _up_to_date(domain: Domain, languages: Set[str]) -> tuple[Checkpoint, bool]:
    """Return the model, and whether making it took long enough for it to be cached."""
    checkpoint = read_cache(domain, latest_training(domain))
    cached_at = checkpoint.revision if checkpoint else 0
    if checkpoint is None or catch_up(domain, checkpoint):
        checkpoint, slow = _build(domain), True
    else:
        slow = checkpoint.revision - cached_at >= _WORTH_CACHING
    missing = languages - checkpoint.model.vocabulary.languages
    for language in sorted(missing):
        checkpoint.model.vocabulary.labels(language)
    return checkpoint, slow or bool(missing)


def _cache(domain: Domain, checkpoint: Checkpoint) -> bool:
    written = write_cache(domain, checkpoint)
    # A training that has ended meanwhile keeps its file.
    if checkpoint.training == latest_training(domain):
        clear_cache(domain, keep=checkpoint)
    return written


def _build(domain: Domain) -> Checkpoint:
    # What changes while this reads is applied again later, which does no harm.
    revision, stamp = latest_change(domain)
    training = domain.trainings.order_by("pk").last()
    if training:
        trained = read_training(io.BytesIO(training.weights))
        model = trained.empty_model(domain.language)
        if trained.outdated:
            logger.warning(
                "%s was trained by another version of keyco. A worker will train it again; "
                "without one, run `keyco train %s`.",
                domain.slug,
                domain.slug,
            )
    else:
        model = DomainModel(domain.language)
    model.put_keyphrases(keyphrases_of(domain))
    model.add(indexed_records(domain))
    checkpoint = Checkpoint(model, training.stamp if training else None)
    checkpoint.move_to(revision, stamp)
    return checkpoint
