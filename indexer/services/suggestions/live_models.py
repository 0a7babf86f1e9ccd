"""Each process's model of each domain, brought up to date before it answers."""

import io
import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import UUID

from indexer.models import Domain
from indexer.services.suggestions.live_encoders import (
    embedded_ahead,
    forget_unused_encoders,
    semantics_of,
)
from indexer.services.suggestions.model_cache import (
    Checkpoint,
    clear_cache,
    read_cache,
    write_cache,
)
from indexer.services.suggestions.training_data import indexed_records, keyphrases_of
from keyco.graphs.coranking import Lambdas
from keyco.learning.embeddings import Semantics
from keyco.learning.model import DomainModel
from keyco.learning.storage import read_training
from keyco.records import Record

logger = logging.getLogger(__name__)

_WORTH_CACHING = 200
"""Catching up with more revisions than this, on loading, takes longer than saving the model."""


@dataclass
class _Slot:
    checkpoint: Checkpoint | None = None
    behind: bool = False
    """Whether the model may have passed over an import's batches."""
    lock: "threading.RLock" = field(default_factory=threading.RLock)


_slots: dict[int, _Slot] = {}


@contextmanager
def domain_model(
    domain: Domain, embedded: Sequence[Record] = (), *, download: bool = False
) -> Iterator[DomainModel]:
    """Give this process's model, which nothing changes until the block ends.

    Its encoder serves for the `embedded` records alone, which are encoded before it is locked.
    """
    semantics = embedded_ahead(domain, embedded, download=download) if embedded else None
    slot = _slots.setdefault(domain.pk, _Slot())
    with slot.lock:
        # If catching up fails halfway, the model is not used again.
        checkpoint, slot.checkpoint = slot.checkpoint, None
        seen, importing = checkpoint and checkpoint.revision, domain.importing
        if (
            checkpoint
            and (importing or not slot.behind)
            and _catch_up(domain, checkpoint, importing=importing)
        ):
            slot.behind |= importing and checkpoint.revision != seen
        else:
            checkpoint, slot.behind = _load(domain), False
            checkpoint.make_room()
        slot.checkpoint = checkpoint
        yield _configured(checkpoint.model, domain, semantics)


def load_model(domain: Domain, *, with_encoder: bool = False) -> DomainModel:
    """Return an up-to-date model that nobody else holds, for long work."""
    semantics = semantics_of(domain, download=True) if with_encoder else None
    return _configured(_load(domain).model, domain, semantics)


def load_models() -> None:
    """Load every domain's model, so that no indexer waits for that."""
    for domain in Domain.objects.all():
        with domain_model(domain):
            pass
        semantics_of(domain)


def forget_deleted_domains() -> None:
    for pk in set(_slots) - set(Domain.objects.values_list("pk", flat=True)):
        _slots.pop(pk, None)
    forget_unused_encoders()


def latest_change(domain: Domain) -> tuple[int, UUID | None]:
    return domain.changes.order_by("revision").values_list("revision", "stamp").last() or (0, None)


def _configured(model: DomainModel, domain: Domain, semantics: Semantics | None) -> DomainModel:
    model.closed, model.thesauri_only = domain.is_closed, domain.thesauri_only
    model.semantics = semantics
    model.lambdas = Lambdas(domain.topic_lambda, domain.keyphrase_lambda)
    return model


def _latest_training(domain: Domain) -> UUID | None:
    return domain.trainings.order_by("pk").values_list("stamp", flat=True).last()


def _load(domain: Domain) -> Checkpoint:
    checkpoint = read_cache(domain, _latest_training(domain))
    cached_at = checkpoint.revision if checkpoint else 0
    if not (checkpoint and _catch_up(domain, checkpoint)):
        checkpoint = _build(domain)
    elif checkpoint.revision - cached_at < _WORTH_CACHING:
        return checkpoint
    write_cache(domain, checkpoint)
    clear_cache(domain, keep=checkpoint)
    return checkpoint


def _build(domain: Domain) -> Checkpoint:
    # What changes while this reads is applied again later, which does no harm.
    revision, stamp = latest_change(domain)
    training = domain.trainings.order_by("pk").last()
    if training:
        trained = read_training(io.BytesIO(training.weights))
        model = DomainModel(domain.language, trained.idf_table, trained.ranker, trained.classifiers)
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


def _catch_up(domain: Domain, checkpoint: Checkpoint, *, importing: bool = False) -> bool:
    """Apply the changes that the model has not seen. Return False if it must be replaced.

    Keeping pace with a large import would make every indexer wait. So its batches can be skipped:
    they arrive all together, in the model that it trains when it ends.
    """
    log = domain.changes.filter(revision__gte=checkpoint.revision).order_by("revision")
    stamps = list(log.values_list("revision", "stamp"))
    if checkpoint.model.language != domain.language:
        return False
    if checkpoint.revision and not (stamps and checkpoint.is_at(stamps[0][1])):
        return False
    if not stamps or stamps[-1][0] == checkpoint.revision:
        return True
    if not importing and checkpoint.training != _latest_training(domain):
        return False
    unseen = log.filter(revision__range=(checkpoint.revision + 1, stamps[-1][0]))
    changes = list(unseen.filter(deferrable=False) if importing else unseen)
    keyphrases = {pk for change in changes for pk in change.keyphrases}
    records = {identifier for change in changes for identifier in change.records}
    checkpoint.model.remove(records)
    checkpoint.model.put_keyphrases(keyphrases_of(domain, keyphrases))
    checkpoint.model.add(indexed_records(domain, records))
    checkpoint.move_to(*stamps[-1])
    return True
