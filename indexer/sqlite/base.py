import fcntl
from pathlib import Path

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        """Begin a transaction, after those that were already waiting to.

        SQLite keeps no queue: a waiting writer sleeps and tries again, so a busy one can overtake
        it time after time. Only the holder of this file's lock may try, and the others wait here.
        """
        with Path(f"{self.settings_dict['NAME']}-turn").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
