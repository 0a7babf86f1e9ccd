"""Removing deleted rows from SQLite's file and log. PostgreSQL vacuums by itself.

`PRAGMA secure_delete` is not enough: it misses the copies that a row leaves when it moves from
one page to another. So the file is rewritten. `user_version` counts the deletions that wait for
that, and makes it happen after a kill or on a disk that was full.
"""

import logging

from django.db import DatabaseError, connection, transaction

from indexer.services.db.storage_faults import require_room, storage_fault
from indexer.services.db.trigrams.sqlite import empty_index

logger = logging.getLogger(__name__)

# Emptying the log makes writers wait for as long as it waits for readers.
_PATIENCE_MILLISECONDS = 1000


def vacuum_after_commit() -> None:
    """Call this in a transaction that deletes text."""
    if connection.vendor == "sqlite":
        _pragma(f"user_version = {_pragma('user_version') + 1}")
        transaction.on_commit(vacuum_if_due)


def vacuum_if_due() -> None:
    """If this can't be done now, it stays due."""
    if connection.vendor != "sqlite" or not (deletions := _pragma("user_version")):
        return
    try:
        try:
            _rewrite()
        finally:
            emptied = _empty_log()
        if emptied:
            with transaction.atomic():
                if _pragma("user_version") == deletions:
                    _pragma("user_version = 0")
    except (DatabaseError, OSError) as error:
        logger.warning("Deleted text is not erased yet: %s", storage_fault(error) or error)


def _rewrite() -> None:
    empty_index()
    # One copy in a temporary file, and one in the log.
    require_room(2 * (_pragma("page_count") - _pragma("freelist_count")) * _pragma("page_size"))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")


def _empty_log() -> bool:
    usual = _pragma("busy_timeout")
    _pragma(f"busy_timeout = {_PATIENCE_MILLISECONDS}")
    try:
        busy = _pragma("wal_checkpoint(TRUNCATE)")
    finally:
        _pragma(f"busy_timeout = {usual}")
    return not busy


def _pragma(statement: str) -> int:
    with connection.cursor() as cursor:
        row = cursor.execute(f"PRAGMA {statement}").fetchone()
    return int(row[0]) if row else 0
