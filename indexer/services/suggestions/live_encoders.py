"""Each process's encoders and embedded labels. Where one cannot be had, work goes on without it."""

import io
import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db.models import Max

from indexer.models import Domain, EncoderTraining
from indexer.services.suggestions.label_vectors import probe_of, read_vectors
from keyco.errors import KeycoError
from keyco.learning.embeddings import LabelEmbeddings, RecordEmbedder, Semantics
from keyco.learning.rescoring.storage import read_rescoring
from keyco.messages import Message
from keyco.records import Record
from keyco.text.encoder import Encoder

logger = logging.getLogger(__name__)

RETRY_SECONDS = 60


@dataclass(frozen=True)
class _Loaded:
    stamp: UUID
    last_row: int
    semantics: Semantics


@dataclass(frozen=True)
class _Fault:
    line: str
    encoder: str
    stamp: UUID | None
    time: float


_encoders: dict[str, Encoder] = {}
_loaded: dict[int, _Loaded] = {}
_faults: dict[int, _Fault] = {}
_loading: dict[int, threading.Lock] = {}
_background = ThreadPoolExecutor(1, "embedding")


def load_encoder(name: str, *, download: bool) -> Encoder:
    """Read the model anew, in case its folder has changed, and keep it for this process."""
    encoder = Encoder(name, download=download)
    _encoders[encoder.name] = encoder
    return encoder


def semantics_of(domain: Domain, *, download: bool = False) -> Semantics | None:
    """Return nothing if the domain has no encoder, or it cannot be used: a warning then says why.

    A page or the API must not wait for a download.
    """
    if not (domain.encoder and (state := _stored_state(domain))):
        _loaded.pop(domain.pk, None)
        return None
    stamp, last_row = state[0], state[1] or 0
    # A domain that is being loaded holds up no other.
    with _loading.setdefault(domain.pk, threading.Lock()):
        loaded, fault = _loaded.get(domain.pk), _faults.get(domain.pk)
        if loaded and loaded.stamp == stamp and loaded.last_row >= last_row:
            return loaded.semantics
        if fault and fault.stamp == stamp and time.monotonic() < fault.time + RETRY_SECONDS:
            return None
        try:
            loaded = _loaded[domain.pk] = _load(domain, loaded, download)
        except EncoderTraining.DoesNotExist:
            return None
        except KeycoError as error:
            report_fault(domain, error, stamp)
            return None
    clear_fault(domain)
    return loaded.semantics


def _stored_state(domain: Domain) -> tuple[Any, Any] | None:
    """Return the stamp of the encoder's training, and the last row of the labels' vectors."""
    rows = EncoderTraining.objects.filter(domain=domain).exclude(stamp=None)
    return rows.annotate(last=Max("label_vectors")).values_list("stamp", "last").first()


def embedded_ahead(
    domain: Domain, records: Sequence[Record], *, download: bool
) -> Semantics | None:
    """Return semantics that know these records and encode nothing, for use under a lock."""
    semantics = semantics_of(domain, download=download)
    if semantics is None:
        return None
    ready = dict(zip(map(id, records), semantics.embed(records), strict=True))
    return replace(semantics, embed=lambda asked: [ready.get(id(each)) for each in asked])


def embed_in_background(domain: Domain, record: Record) -> None:
    """Have a record's embedding ready for when it is asked for."""
    if loaded := _loaded.get(domain.pk):
        _background.submit(loaded.semantics.embed, [record])


def clear_fault(domain: Domain) -> None:
    _faults.pop(domain.pk, None)


def report_fault(domain: Domain, error: KeycoError, stamp: UUID | None = None) -> None:
    """Warn, unless this process has just done so for the same cause."""
    if fault_of(domain) != str(error):
        logger.warning("%s goes on without its encoder: %s", domain.slug, error)
    _faults[domain.pk] = _Fault(str(error), domain.encoder, stamp, time.monotonic())


def fault_of(domain: Domain) -> str:
    """Return why this process could not use the domain's encoder when it last tried."""
    fault = _faults.get(domain.pk)
    return fault.line if fault and fault.encoder == domain.encoder else ""


def forget_unused_encoders() -> None:
    used = dict(Domain.objects.exclude(encoder="").values_list("pk", "encoder"))
    for pk in set(_loaded) - set(used):
        _loaded.pop(pk, None)
    for name in set(_encoders) - set(used.values()):
        _encoders.pop(name, None)


def encoder_for(training: EncoderTraining, *, download: bool) -> Encoder:
    """Return the model that made the training's vectors."""
    domain, probe = training.domain, probe_of(training)
    encoder = _encoders.get(domain.encoder)
    if not (encoder and encoder.has_probe(probe)):
        encoder = load_encoder(domain.encoder, download=download)
    if not encoder.has_probe(probe):
        raise KeycoError(
            Message(
                "{name} is no longer the model that embedded the labels: run `keyco train {slug}`",
                name=domain.encoder,
                slug=domain.slug,
            )
        )
    return encoder


def _load(domain: Domain, earlier: _Loaded | None, download: bool) -> _Loaded:
    rows = EncoderTraining.objects.exclude(stamp=None).select_related("domain")
    training = rows.get(domain=domain)
    assert training.stamp is not None
    if earlier and earlier.stamp == training.stamp:
        vectors, last_row = read_vectors(training, earlier.last_row)
        labels = earlier.semantics.labels.extended(vectors)
        return _Loaded(training.stamp, last_row, replace(earlier.semantics, labels=labels))
    embed = RecordEmbedder(encoder_for(training, download=download), domain.language)
    whitening, rescorer = read_rescoring(io.BytesIO(training.weights))
    vectors, last_row = read_vectors(training)
    semantics = Semantics(embed, LabelEmbeddings.of(whitening, vectors), rescorer)
    return _Loaded(training.stamp, last_row, semantics)
