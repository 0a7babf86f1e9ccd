import sqlite3
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from indexer.data_lock import DataLock
from indexer.sqlite.folder_lock import FolderLock
from indexer.sqlite.turns import TurnTakingCursor, turn
from indexer.sqlite.unwritable import UnlockedCursor, cannot_write, file_state, has_log


class DatabaseWrapper(base.DatabaseWrapper, DataLock):
    reading_suffices = False
    """Whether to open the database for reading alone, if its folder can't be written."""
    _unlocked_state: object = None

    @cached_property
    def _path(self) -> Path:
        return Path(self.settings_dict["NAME"]).resolve()

    @cached_property
    def _lock(self) -> FolderLock:
        return FolderLock(self._path.parent)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Create the database readable by its owner alone, whatever its folder allows."""
        self._share(self._lock.try_shared)
        with suppress(OSError):  # It exists already, or SQLite will say what is wrong.
            self._path.touch(mode=0o600, exist_ok=False)
        self._unlocked_state = None
        try:
            return super().get_new_connection(conn_params)
        except sqlite3.Error as error:
            if not cannot_write(error):
                raise
            self._remove_unused_log()
            if not (self.reading_suffices and self._path.exists()):
                raise
        return self._open_unlocked(conn_params)

    def _remove_unused_log(self) -> None:
        """On a full disk, SQLite creates the log and its index before it finds no room for them."""
        if not self._alone and self._lock.try_exclusive() and not has_log(self._path):
            for suffix in ("-wal", "-shm"):
                with suppress(OSError):
                    Path(f"{self._path}{suffix}").unlink()
        self._share(self._lock.try_shared)

    def _open_unlocked(self, conn_params: dict[str, Any]) -> Any:
        """Read without the `-shm` file, which holds SQLite's locks and the index of its log."""
        self._unlocked_state = file_state(self._path)
        # `immutable` would pass over the commits in a log, and the other way would create a log.
        options = "mode=ro&vfs=unix-none" if has_log(self._path) else "immutable=1"
        # The temporary folder is often on the same disk.
        self.init_commands = ["PRAGMA locking_mode=EXCLUSIVE", "PRAGMA temp_store=MEMORY"]
        uri = f"{self._path.as_uri()}?{options}"
        return super().get_new_connection(conn_params | {"database": uri})

    def create_cursor(self, name: str | None = None) -> Any:
        if self._unlocked_state is None:
            return TurnTakingCursor(self.connection, self.settings_dict)
        return UnlockedCursor(self.connection, self._path, self._unlocked_state)

    def _try_exclusive_lock(self) -> bool:
        return self._lock.try_exclusive()

    def close(self) -> None:
        super().close()
        if not self._alone:
            self._lock.release()

    def _start_transaction_under_autocommit(self) -> None:
        with turn(self.settings_dict):
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
