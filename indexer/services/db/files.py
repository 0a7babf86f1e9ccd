"""Writing a file so that it is whole or absent, and so that a failure names it."""

import io
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from django.conf import settings
from django.db import Error, connection

from indexer.sqlite.unwritable import cannot_write
from keyco.errors import KeycoError

_SQLITE_SUFFIXES = "", "-journal", "-wal", "-shm", "-turn"
_ABANDONED_SECONDS = 24 * 3600


class NamedWriter(io.FileIO):
    """A file whose failed writes say which file it is, as those of Python's own do not."""

    def __init__(self, file: int | Path, name: object, *, closefd: bool = True) -> None:
        super().__init__(file, "w", closefd)
        self.name = str(name)

    def write(self, data: Any) -> int:
        with naming(self.name):
            return super().write(data)


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Make an error of the system name this path."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def writing_sqlite(path: object) -> Iterator[None]:
    """Blame this SQLite file for a write that fails in the block."""
    try:
        yield
    except (Error, sqlite3.Error) as error:
        if cause := cannot_write(error.__cause__ or error):
            raise KeycoError(f"{path} can't be written: {cause}") from None
        raise


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends well.

    Until then it has no name, so not even a kill leaves it behind.
    """
    try:
        descriptor = os.open(path.resolve().parent, os.O_TMPFILE | os.O_WRONLY, _mode(private))
    except (AttributeError, OSError):  # Network shares and other systems have no such files.
        with (
            replacing(path, private=private) as partial,
            io.BufferedWriter(NamedWriter(partial, path)) as file,
        ):
            yield file
        return
    with io.BufferedWriter(NamedWriter(descriptor, path)) as file, _partial(path) as partial:
        yield file
        file.flush()
        with naming(path):
            os.fsync(descriptor)
            # Python follows the link only when it is given a descriptor, which is not used.
            os.link(f"/proc/self/fd/{descriptor}", partial, src_dir_fd=descriptor)
            _put_in_place(partial, path, private)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Like `whole_file`, for a writer that needs a path: give an empty, hidden file."""
    with _partial(path) as partial:
        try:
            partial.touch(mode=_mode(private), exist_ok=False)
        except OSError as error:
            raise KeycoError(f"{path} can't be written: {error.strerror}") from None
        yield partial
        with naming(path), partial.open("rb") as file:
            os.fsync(file.fileno())
            _put_in_place(partial, path, private)


def _mode(private: bool) -> int:
    return 0o600 if private else 0o666


@contextmanager
def _partial(path: Path) -> Iterator[Path]:
    """Give an unused name beside `path`, and leave nothing under it."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise KeycoError(f"{path} is not a regular file: name a file to write")
    if _holds_data(target):
        raise KeycoError(f"{path} is one of keyco's own files: name another")
    _remove_abandoned(target.parent)
    partial = target.with_name(f".keyco-{secrets.token_hex(6)}.part")
    try:
        yield partial
    finally:
        for suffix in _SQLITE_SUFFIXES:
            with suppress(OSError):
                Path(f"{partial}{suffix}").unlink()


def _holds_data(target: Path) -> bool:
    """Whether it is the database, the queue or the secret key, or a log or a lock beside one."""
    own = [settings.HOME / "queue.sqlite3", settings.HOME / "secret_key"]
    if connection.vendor == "sqlite":
        own.append(Path(connection.settings_dict["NAME"]))
    return str(target) in {f"{each.resolve()}{end}" for each in own for end in _SQLITE_SUFFIXES}


def _put_in_place(partial: Path, path: Path, private: bool) -> None:
    if path.exists() and not private:
        shutil.copymode(path, partial)
    partial.replace(path.resolve())


def _remove_abandoned(folder: Path) -> None:
    """Remove the partial files of processes that were killed."""
    with suppress(OSError):
        for partial in folder.glob(".keyco-????????????.part*"):
            if partial.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                partial.unlink()
