"""Each process's model of each domain, brought up to date before it answers."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from indexer.models import Domain
from indexer.services.suggestions.live_encoders import (
    embedded_ahead,
    forget_unused_encoders,
    semantics_of,
)
from indexer.services.suggestions.model_loading import load_checkpoint, pending_languages
from indexer.services.suggestions.model_slots import Slot
from keyco.graphs.coranking import Lambdas
from keyco.learning.embeddings import Semantics
from keyco.learning.model import DomainModel
from keyco.records import Record
from keyco.text.identification import record_language

serving = threading.Event()
"""Set in a server, which answers from the model that it has while a new one is made."""

_slots: dict[int, Slot] = {}


@contextmanager
def domain_model(
    domain: Domain,
    embedded: Sequence[Record] = (),
    *,
    asked: Sequence[Record] = (),
    download: bool = False,
    wait: bool = True,
) -> Iterator[DomainModel]:
    """Give this process's model, which nothing changes until the block ends.

    Its encoder serves for the `embedded` records alone, which are encoded before it is locked.
    A server that has no model for the `asked` records' languages raises `ModelNotReady`: at once,
    or if it is to `wait`, when that takes too long or too many others do.
    """
    semantics = embedded_ahead(domain, embedded, download=download) if embedded else None
    languages = {record_language(record, domain.language) for record in asked}
    slot = _slot(domain)
    with slot.lock:
        if serving.is_set():
            model = slot.at_hand(domain, languages, wait=wait)
        else:
            model = slot.up_to_date(domain)
        yield _configured(model, domain, semantics)


def load_model(domain: Domain, *, with_encoder: bool = False) -> DomainModel:
    """Return an up-to-date model that nobody else holds, for long work."""
    semantics = semantics_of(domain, download=True) if with_encoder else None
    return _configured(load_checkpoint(domain).model, domain, semantics)


def load_models() -> None:
    """Load every domain's model, so that no indexer waits for that."""
    for domain in Domain.objects.all():
        slot = _slot(domain)
        with slot.lock:
            if slot.checkpoint is None:
                slot.languages |= pending_languages(domain)
            slot.up_to_date(domain)
        semantics_of(domain)


def refresh_models() -> None:
    """In a server, follow what other processes do, so that little is left for the next request."""
    for domain in Domain.objects.all():
        slot = _slot(domain)
        with slot.lock:
            # A model of half an import would be of no use to anyone.
            if slot.checkpoint or not domain.importing:
                slot.refresh(domain)


def forget_deleted_domains() -> None:
    for pk in set(_slots) - set(Domain.objects.values_list("pk", flat=True)):
        _slots.pop(pk, None)
    forget_unused_encoders()


def _slot(domain: Domain) -> Slot:
    return _slots.get(domain.pk) or _slots.setdefault(domain.pk, Slot())


def _configured(model: DomainModel, domain: Domain, semantics: Semantics | None) -> DomainModel:
    model.closed, model.thesauri_only = domain.is_closed, domain.thesauri_only
    model.semantics = semantics
    model.lambdas = Lambdas(domain.topic_lambda, domain.keyphrase_lambda)
    return model
