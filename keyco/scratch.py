"""Temporary folders that do not outlast a killed process for long.

A process holds a lock on each of its folders. One that is not locked has lost its owner.
"""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "keyco-scratch-"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Give an empty, private folder: in `parent`, or in the system's temporary folder."""
    remove_abandoned_folders(parent)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent) as name, _opened(name) as folder:
        fcntl.flock(folder, fcntl.LOCK_SH)
        yield Path(name)


def remove_abandoned_folders(parent: Path | None = None) -> None:
    try:
        parent = parent or Path(tempfile.gettempdir())
    except FileNotFoundError:  # None can be written.
        return
    for path in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError), _opened(path) as folder:
            # An empty one may be new, and not locked yet.
            if any(path.iterdir()):
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(path)


@contextmanager
def _opened(folder: Path | str) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
