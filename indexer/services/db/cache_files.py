"""The files of this machine's cache of models: their names, and when they go."""

import time
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from django.conf import settings

from indexer.models import Domain

# A training writes its file before it commits.
_UNCOMMITTED_SECONDS = 120


def cache_file(domain: Domain, training: UUID | None, code: str) -> Path:
    return _folder() / f"{_stem(domain.pk, domain.language, training)}{code}.npz"


def remove_cache_files(domain_pk: int, *, keep: Path | None = None) -> None:
    for path in _folder().glob(f"{domain_pk}-*.npz"):
        if path != keep:
            with suppress(OSError):  # The folder may be read-only.
                path.unlink()


def remove_stale_cache_files() -> None:
    """Remove the models of deleted domains and replaced trainings, wherever that was done."""
    paths = list(_folder().glob("[0-9]*-*.npz"))
    rows = list(Domain.objects.values_list("pk", "language", "trainings__stamp"))
    domains = tuple(f"{pk}-" for pk, _, _ in rows)
    current = tuple(_stem(*row) for row in rows)
    for path in paths:
        with suppress(OSError):
            settled = path.stat().st_mtime < time.time() - _UNCOMMITTED_SECONDS
            if not path.name.startswith(current if settled else domains):
                path.unlink()


def _folder() -> Path:
    return Path(settings.HOME, "cache")


def _stem(domain_pk: int, language: str, training: UUID | None) -> str:
    return f"{domain_pk}-{language}-{training or 'untrained'}-"
