"""A queue for SQLite's writers.

SQLite keeps none: a waiting writer sleeps and tries again, so a busy one can overtake it time after
time. Here only the holder of a file's lock may try, and the others wait for that lock.
"""

import fcntl
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3.base import SQLiteCursorWrapper

_WRITES = "INSERT", "UPDATE", "DELETE"


@contextmanager
def turn(settings: Mapping[str, Any]) -> Iterator[None]:
    """Let the block ask for the database's lock, after those that were already waiting to."""
    deadline = time.monotonic() + settings["OPTIONS"]["timeout"]
    with Path(f"{settings['NAME']}-turn").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        # Behind a stuck writer, each would otherwise sit out the timeouts of all before it.
        if time.monotonic() > deadline:
            raise OperationalError("database is locked")
        yield


class TurnTakingCursor(SQLiteCursorWrapper):
    """A write outside a transaction is a transaction of its own, and waits like one."""

    def __init__(self, connection: sqlite3.Connection, settings: Mapping[str, Any]) -> None:
        super().__init__(connection)
        self._settings = settings

    def execute(self, query: str, params: Any = None) -> Any:
        alone = not self.connection.in_transaction and query.startswith(_WRITES)
        with turn(self._settings) if alone else nullcontext():
            return super().execute(query, params)
