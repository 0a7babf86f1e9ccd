"""Copying every table between SQLite and PostgreSQL, value for value."""

from collections.abc import Iterator

from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, connections
from django.db.models import Model

from indexer.services.db.bulk import copy_rows

# Few, because a row may hold a megabyte.
ROWS_IN_MEMORY = 100


def _models() -> list[type[Model]]:
    return [User, *apps.get_app_config("indexer").get_models(include_auto_created=True)]


def empty_tables() -> None:
    tables = [Session._meta.db_table, *(model._meta.db_table for model in _models())]
    connection.ops.execute_sql_flush(
        connection.ops.sql_flush(no_style(), tables, allow_cascade=True)
    )


def copy_tables(source: str, target: str) -> None:
    """Fill the empty tables of one connection from another. Call this in a transaction."""
    for model in _models():
        columns = [str(field.column) for field in model._meta.concrete_fields]
        # The ORM would be slower, and would renew `auto_now_add` dates.
        copy_rows(connections[target], model, columns, _rows(model, source, target))
        if model._meta.auto_field is not None:
            _copy_last_id(model._meta.db_table, source, target)


def _rows(model: type[Model], source: str, target: str) -> Iterator[list[object]]:
    fields, database = model._meta.concrete_fields, connections[target]
    rows = model._base_manager.using(source).order_by("pk")
    for row in rows.values_list(*(field.attname for field in fields)).iterator(ROWS_IN_MEMORY):
        yield [
            field.get_db_prep_save(value, database)
            for field, value in zip(fields, row, strict=True)
        ]


def _copy_last_id(table: str, source: str, target: str) -> None:
    """Keep the ids of deleted rows from being used again: reviews still name them."""
    with connections[source].cursor() as reading, connections[target].cursor() as writing:
        if connections[source].vendor == "sqlite":
            reading.execute("SELECT seq FROM sqlite_sequence WHERE name = %s AND seq > 0", [table])
            for (last,) in reading.fetchall():
                writing.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last]
                )
        else:
            # Not `nextval`, which is a write: the database may be full or read-only.
            reading.execute(
                "SELECT coalesce(last_value, 0) FROM pg_sequences "
                "WHERE format('%%I.%%I', schemaname, sequencename) "
                "= pg_get_serial_sequence(%s, 'id')",
                [table],
            )
            writing.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            writing.execute(
                "INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, *reading.fetchone()]
            )
