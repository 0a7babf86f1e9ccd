"""The lock that keeps a restore and every other use of the data apart.

Each database connection shares it for as long as it is open, and a restore takes it alone. The
system or the database releases it when a process dies.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import OperationalError

from keyco.errors import KeycoError

# PostgreSQL takes a moment to release the locks of a process that has just ended.
PATIENCE_SECONDS = 1


class DataInUse(KeycoError, OperationalError):
    """To a worker or a health check, this is a database that does not answer for now."""


class DataLock(ABC):
    """The part of a database backend that holds the lock."""

    _alone = False

    @abstractmethod
    def _try_exclusive_lock(self) -> bool: ...

    @abstractmethod
    def close(self) -> None:
        """Close the connection. That releases the lock, unless it is held alone."""

    def _share(self, try_shared_lock: Callable[[], bool]) -> None:
        if not self._alone:
            _wait_for(try_shared_lock, "a restore is replacing the data: try again once it ends")

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Refuse if another connection is open, and let none open until the block ends."""
        try:
            _wait_for(
                self._try_exclusive_lock,
                "another keyco process is using the data: stop every server, worker and command",
            )
            self._alone = True
            yield
        finally:
            self._alone = False
            self.close()


def _wait_for(try_lock: Callable[[], bool], refusal: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not try_lock():
        if time.monotonic() > deadline:
            raise DataInUse(refusal)
        time.sleep(0.05)
