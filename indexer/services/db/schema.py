"""Bringing the database to this version's tables, on first use."""

import fcntl
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.utils import timezone

from indexer.services.db.files import replacing, writing_sqlite
from indexer.services.db.trigrams.sqlite import remove_index
from keyco.errors import KeycoError

logger = logging.getLogger(__name__)

Migrations = set[tuple[str, str]]
ADVISORY_LOCK = int.from_bytes(b"keyco")


def ensure_schema() -> None:
    """Migrate if there is need. An SQLite database that holds data is backed up first."""
    if not pending_migrations():
        return
    with _migration_lock():
        if not pending_migrations():
            return
        if not connection.introspection.table_names():
            from indexer.services.db.new_database import create_tables

            create_tables()
            return
        if connection.vendor == "sqlite" and applied_migrations():
            path = safety_copy_path("upgrade")
            with replacing(path, private=True) as partial, writing_sqlite(path):
                copy_sqlite(partial)
            logger.info("Upgrading the database. Its present state is saved in %s", path)
        call_command("migrate", verbosity=0, skip_checks=True)


def pending_migrations(alias: str = DEFAULT_DB_ALIAS) -> Migrations:
    """Compare file names with the database: Django's loader would import every migration."""
    known = {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path, "migrations").glob("[0-9]*.py")
    }
    applied = applied_migrations(alias)
    if foreign := sorted({app for app, _ in applied} - {app for app, _ in known}):
        # DATABASE_URL is a common name: a shell may have it set for something else.
        raise KeycoError(
            f"the database holds another application ({foreign[0]}): keyco needs its own"
        )
    if unknown := sorted(name for app, name in applied - known if app == "indexer"):
        raise KeycoError(f"the data comes from a newer keyco ({unknown[-1]}): upgrade this one")
    return known - applied


def applied_migrations(alias: str = DEFAULT_DB_ALIAS) -> Migrations:
    with connections[alias].cursor() as cursor:
        if "django_migrations" not in connections[alias].introspection.table_names(cursor):
            return set()
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def safety_copy_path(before: str) -> Path:
    """Name a backup that keyco takes by itself."""
    folder = Path(settings.HOME, "backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"before-{before}-{timezone.now():%Y%m%d-%H%M%S-%f}.keyco"


def copy_sqlite(path: Path) -> None:
    """Copy the SQLite database as it is at one moment, without stopping its writers."""
    connection.ensure_connection()
    with closing(sqlite3.connect(path)) as target:
        connection.connection.backup(target)
        target.execute("PRAGMA journal_mode=DELETE")
        remove_index(target)
        if any(app == "sessions" for app, _ in applied_migrations()):
            # A session's key would let the file's reader in as its user.
            target.executescript("PRAGMA secure_delete=ON; DELETE FROM django_session")


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Let one of several processes that start together do the migrating."""
    if connection.vendor == "sqlite":
        with (settings.HOME / "migration.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
