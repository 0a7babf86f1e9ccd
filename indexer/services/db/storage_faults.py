"""Telling a full or read-only disk from other errors, and naming the place."""

import errno
import os
import shutil
import sqlite3
import tempfile

from django.db import Error, connection
from django.utils.translation import gettext_noop

from indexer.sqlite.unwritable import cannot_write
from keyco.errors import is_disk_full

NO_STORAGE = gettext_noop(
    "The server's disk is full or read-only. What was saved before is safe. "
    "Tell an admin, who will find the path in the server's log, and then try again."
)

# disk_full and read_only_sql_transaction
_POSTGRESQL_STATES = ("53100", "25006")


def require_room(size: int) -> None:
    """Fail as a full disk does, unless SQLite's disk has this many bytes free.

    Large work asks first: on a disk that it had filled, nobody could save, or delete anything.
    """
    path = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite" and shutil.disk_usage(path).free < size:
        raise OSError(errno.ENOSPC, f"{size / 1e6:,.1f} MB of free space are needed", path)


def storage_fault(error: BaseException | None) -> str:
    """Return one line with the path and the cause, if the error comes from a failed write.

    The first such failure counts, since cleaning up after it often fails too.
    """
    line = ""
    while error is not None:
        line = _database_fault(error) or _file_fault(error) or line
        # Django's error stands for the driver's, which is its cause.
        raised = error.__cause__ if isinstance(error, Error) and error.__cause__ else error
        error = None if raised.__suppress_context__ else raised.__context__
    return line


def _database_fault(error: BaseException) -> str:
    name = connection.settings_dict["NAME"]
    if isinstance(error, Error) and error.__cause__:
        if getattr(error.__cause__, "sqlstate", "") in _POSTGRESQL_STATES:
            return f"the database {name} can't be written: {str(error).splitlines()[0]}"
        if cause := cannot_write(error.__cause__):
            return f"{name} can't be written: {cause}"
    elif isinstance(error, sqlite3.Error) and (cause := cannot_write(error)):
        # Past Django, keyco writes only to an import's spool, which lies where SQLite puts it.
        folder = os.environ.get("SQLITE_TMPDIR") or os.environ.get("TMPDIR") or "/var/tmp"
        return f"{folder} can't take a temporary file: {cause}"
    return ""


def _file_fault(error: BaseException) -> str:
    if not isinstance(error, OSError):
        return ""
    if error.filename and (is_disk_full(error) or error.errno in (errno.EROFS, errno.EACCES)):
        return f"{error.filename}: {error.strerror}"
    if is_disk_full(error):
        # Every other file is written through `files.NamedWriter`.
        return f"{tempfile.gettempdir()} can't take a temporary file: {error.strerror}"
    return ""
