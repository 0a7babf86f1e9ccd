"""Models kept on disk, so that a process need not rebuild them. Any of it may be deleted."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

import numpy as np

from indexer.models import Domain
from indexer.services.db.cache_files import cache_file, remove_cache_files, remove_stale_cache_files
from indexer.services.db.files import whole_file
from indexer.services.db.storage_faults import storage_fault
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


def write_cache(domain: Domain, checkpoint: Checkpoint, *, quiet: bool = False) -> bool:
    """Say whether it could be written."""
    path, written = _path(domain, checkpoint.training), True
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path, private=True) as file:
            save(checkpoint, file)
    except (KeycoError, OSError) as error:
        written = False
        if not quiet:
            cause = storage_fault(error) or error
            logger.warning("The model of %s was not cached: %s", domain.slug, cause)
    # The domain may have been deleted while its model was being built.
    remove_stale_cache_files()
    return written


@contextmanager
def cached_ahead(domain: Domain, checkpoint: Checkpoint) -> Iterator[None]:
    """Cache the model of a training that the block is to store, unless that fails."""
    # On a full disk the block fails too, or else the next load says so.
    write_cache(domain, checkpoint, quiet=True)
    try:
        yield
    except Exception:
        with suppress(OSError):
            _path(domain, checkpoint.training).unlink()
        raise


def clear_cache(domain: Domain, *, keep: Checkpoint) -> None:
    remove_cache_files(domain.pk, keep=_path(domain, keep.training))


def _path(domain: Domain, training: UUID | None) -> Path:
    return cache_file(domain, training, code_fingerprint())
