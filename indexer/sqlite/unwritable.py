"""SQLite on a disk that is full or read-only."""

import sqlite3
from pathlib import Path

from django.db.backends.sqlite3.base import SQLiteCursorWrapper

from keyco.errors import KeycoError

_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR_SHMSIZE": "the disk is full",
    "SQLITE_IOERR_WRITE": "the disk is full or failing",
    "SQLITE_IOERR_FSYNC": "the disk is full or failing",
    "SQLITE_IOERR_TRUNCATE": "the disk is full or failing",
    "SQLITE_IOERR_SHMOPEN": "the disk is full or failing",
    "SQLITE_READONLY": "it or its folder is read-only",
    "SQLITE_CANTOPEN": "it or its folder is read-only, or the disk is full",
}


def cannot_write(error: BaseException) -> str:
    """Return why SQLite could not write, or nothing if the error is of another kind."""
    name = getattr(error, "sqlite_errorname", "")
    return next((cause for code, cause in _CAUSES.items() if name.startswith(code)), "")


def has_log(database: Path) -> bool:
    """Whether the write-ahead log may hold commits, as it does after a kill."""
    log = Path(f"{database}-wal")
    return log.exists() and log.stat().st_size > 0


def file_state(database: Path) -> object:
    status = database.stat()
    return status.st_mtime_ns, status.st_size


class UnlockedCursor(SQLiteCursorWrapper):
    """No lock keeps a writer away, so what was read counts only if the file has not changed."""

    def __init__(self, connection: sqlite3.Connection, database: Path, state: object) -> None:
        super().__init__(connection)
        self._database, self._state = database, state

    def close(self) -> None:
        super().close()
        if file_state(self._database) != self._state:
            raise KeycoError(f"{self._database} changed while it was being read: try again")
