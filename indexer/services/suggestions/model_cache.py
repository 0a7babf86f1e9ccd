"""Models kept on disk, so that a process need not rebuild them. Any of it may be deleted."""

import logging
from pathlib import Path
from uuid import UUID

import numpy as np
from django.conf import settings

from indexer.models import Domain
from indexer.services.db.files import replacing
from keyco.errors import KeycoError
from keyco.learning.model import DomainModel
from keyco.learning.storage import code_fingerprint, load, save
from keyco.tables import ArrayState

logger = logging.getLogger(__name__)


class Checkpoint(ArrayState):
    """A model, the training that it rests on, and the last change that it has seen."""

    STATE = ("model", "_position")

    def __init__(self, model: DomainModel, training: UUID | None) -> None:
        self.model, self.training = model, training
        self.move_to(0, None)

    def move_to(self, revision: int, stamp: UUID | None) -> None:
        self._position = np.array([str(revision), str(stamp or "")])

    @property
    def revision(self) -> int:
        return int(self._position[0])

    def is_at(self, stamp: UUID) -> bool:
        return bool(self._position[1] == str(stamp))


def read_cache(domain: Domain, training: UUID | None) -> Checkpoint | None:
    checkpoint = Checkpoint(DomainModel(domain.language), training)
    try:
        with _path(domain, training).open("rb") as file:
            load(checkpoint, file)
    except FileNotFoundError:
        return None
    except (KeycoError, OSError) as error:
        logger.warning("Rebuilding the model of %s: %s", domain.slug, error)
        return None
    return checkpoint


def write_cache(domain: Domain, checkpoint: Checkpoint) -> None:
    path = _path(domain, checkpoint.training)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, private=True) as partial, partial.open("wb") as file:
            save(checkpoint, file)
    except (KeycoError, OSError) as error:
        logger.warning("The model of %s was not cached: %s", domain.slug, error)


def clear_cache(domain: Domain, *, keep: Checkpoint | None = None) -> None:
    kept = keep and _path(domain, keep.training)
    for path in _folder().glob(f"{domain.pk}-*.npz"):
        if path != kept:
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return Path(settings.HOME, "cache")


def _path(domain: Domain, training: UUID | None) -> Path:
    code = code_fingerprint(domain.language)
    return _folder() / f"{domain.pk}-{domain.language}-{training or 'untrained'}-{code}.npz"
