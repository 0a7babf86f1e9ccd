"""A queue for SQLite's writers.

SQLite keeps none: a waiting writer sleeps and tries again, so a busy one can overtake it time after
time. Here only the holder of a file's lock may try, and the others wait for that lock.
"""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3.base import SQLiteCursorWrapper

_WRITES = "INSERT", "UPDATE", "DELETE"


@contextmanager
def turn(database: str) -> Iterator[None]:
    """Let the block ask for the database's lock, after those that were already waiting to."""
    with Path(f"{database}-turn").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


class TurnTakingCursor(SQLiteCursorWrapper):
    """A write outside a transaction is a transaction of its own, and waits like one."""

    def __init__(self, connection: sqlite3.Connection, database: str) -> None:
        super().__init__(connection)
        self._database = database

    def execute(self, query: str, params: Any = None) -> Any:
        alone = not self.connection.in_transaction and query.startswith(_WRITES)
        with turn(self._database) if alone else nullcontext():
            return super().execute(query, params)
