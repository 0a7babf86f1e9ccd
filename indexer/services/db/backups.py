"""Backup and restore. A backup is an SQLite database, whichever database it was made from.

So Django's migrations bring an old backup up to date, and standard tools can read it.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

from django.conf import settings
from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from indexer.data_lock import DataLock
from indexer.models import Domain
from indexer.services.db import schema
from indexer.services.db.files import naming, replacing, writing_sqlite
from indexer.services.db.table_copying import copy_tables, empty_tables
from keyco.errors import KeycoError
from keyco.scratch import scratch_folder


def back_up(path: Path) -> None:
    # An SQLite file is copied as it is, but PostgreSQL's tables are read through the models.
    if schema.pending_migrations() and connection.vendor != "sqlite":
        schema.ensure_schema()
    if not _has_data():
        # Run with the wrong settings, it would put an empty backup in place of a good one.
        raise KeycoError(f"there is nothing to back up in {_database_name()}")
    _save(path)


def _save(path: Path) -> None:
    with replacing(path, private=True) as partial, writing_sqlite(path):
        if connection.vendor == "sqlite":
            schema.copy_sqlite(partial)
            return
        with _opened(partial) as backup:
            _migrate(backup)
            with transaction.atomic(), transaction.atomic(backup), connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                copy_tables(DEFAULT_DB_ALIAS, backup)


def restore(path: Path, *, replace: bool = False) -> Path | None:
    """Load a backup, whole or not at all. Return where the data that it replaced is saved."""
    with cast(DataLock, connection).alone(), _checked_copy(path) as backup:
        if connection.vendor != "sqlite":
            schema.ensure_schema()
        saved = _save_present_data(replace=replace)
        if connection.vendor == "sqlite":
            connection.ensure_connection()
            connections[backup].ensure_connection()
            with writing_sqlite(_database_name()):
                connections[backup].connection.backup(connection.connection)
        else:
            with transaction.atomic():
                empty_tables()
                copy_tables(backup, DEFAULT_DB_ALIAS)
    return saved


def _save_present_data(*, replace: bool) -> Path | None:
    try:
        if not _has_data():
            return None
        if not replace:
            raise KeycoError(f"{_database_name()} holds data: add --replace to overwrite it")
        saved = schema.safety_copy_path("restore")
        _save(saved)
    except (DatabaseError, sqlite3.DatabaseError) as error:
        cause = getattr(error.__cause__ or error, "sqlite_errorname", "")
        if cause not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise
        if not replace:
            raise KeycoError(f"{_database_name()} is damaged: add --replace") from error
        return _set_damaged_file_aside()
    return saved


def _set_damaged_file_aside() -> Path:
    connection.close()
    saved = schema.safety_copy_path("restore")
    for suffix in ("", "-wal", "-shm"):
        if (file := Path(_database_name() + suffix)).exists():
            shutil.move(file, f"{saved}{suffix}")
    return saved


@contextmanager
def _checked_copy(path: Path) -> Iterator[str]:
    """Open a copy of a backup, sound and with this version's tables."""
    with ExitStack() as stack:
        with path.open("rb") as source, naming(settings.HOME):
            copy = stack.enter_context(scratch_folder(settings.HOME)) / "backup"
            with copy.open("wb") as target:
                shutil.copyfileobj(source, target)
        with _opened(copy) as backup:
            if not _is_sound(backup, copy.stat().st_size):
                raise KeycoError(f"{path} is not a keyco backup, or is damaged")
            if schema.pending_migrations(backup):
                with writing_sqlite(settings.HOME):
                    _migrate(backup)
            yield backup


def _is_sound(backup: str, size: int) -> bool:
    try:
        with connections[backup].cursor() as cursor:
            # SQLite's own check takes the missing end of a last page for zeros.
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
            whole = cursor.fetchone() == (size,)
            whole &= cursor.execute("PRAGMA quick_check").fetchone() == ("ok",)
        return whole and any(app == "indexer" for app, _ in schema.applied_migrations(backup))
    except DatabaseError:
        return False


@contextmanager
def _opened(path: Path) -> Iterator[str]:
    """Connect to an SQLite file, and give the connection's alias."""
    backup = str(path)
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}
    connections[backup] = ConnectionHandler({DEFAULT_DB_ALIAS: {}, backup: config})[backup]
    try:
        yield backup
    finally:
        connections[backup].close()
        del connections[backup]


def _migrate(backup: str) -> None:
    executor = MigrationExecutor(connections[backup])
    executor.migrate(executor.loader.graph.leaf_nodes())


def _has_data() -> bool:
    tables = connection.introspection.table_names()
    return any(
        model._meta.db_table in tables and model.objects.exists() for model in (Domain, User)
    )


def _database_name() -> str:
    return str(connection.settings_dict["NAME"])
