import fcntl
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Create the database readable by its owner alone, whatever its folder allows."""
        with suppress(OSError):  # It exists already, or SQLite will say what is wrong.
            Path(self.settings_dict["NAME"]).touch(mode=0o600, exist_ok=False)
        return super().get_new_connection(conn_params)

    def _start_transaction_under_autocommit(self) -> None:
        """Begin a transaction, after those that were already waiting to.

        SQLite keeps no queue: a waiting writer sleeps and tries again, so a busy one can overtake
        it time after time. Only the holder of this file's lock may try, and the others wait here.
        """
        with Path(f"{self.settings_dict['NAME']}-turn").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
