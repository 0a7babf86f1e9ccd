"""Many rows at a time: in batches that fit a query, and written past the ORM."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.expressions import RawSQL

from keyco.progress import Progress

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Yield lists of `size` items. The default fits into one query's parameters."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def reported_batches(items: Sequence[T], size: int, progress: Progress) -> Iterator[list[T]]:
    """Yield `batches`, and report each as done when the caller comes back for the next."""
    for number, batch in enumerate(batches(items, size)):
        yield batch
        progress(number * size + len(batch), len(items))


class _Among(RawSQL):
    def as_sqlite(self, compiler: object, connection: object) -> tuple[str, list[str]]:
        """With one parameter, the statement is parsed once for all batches."""
        return "(SELECT value FROM json_each(%s))", [json.dumps(self.params)]


def among(values: Iterable[int] | Iterable[str]) -> RawSQL | list[object]:
    """Return many ids or keys for `__in`. The ORM takes longer to check them than to find rows."""
    given: list[Any] = list(values)
    return _Among(", ".join(["%s"] * len(given)), given) if given else []


def distinct_values(rows: models.QuerySet[Any], field: str) -> list[Any]:
    """Return a field's few values, in order, with one look into its index for each."""
    values = rows.order_by(field).values(field)
    later = values.filter(**{f"{field}__gt": RawSQL("found.value", [])})
    (first, own), (following, others) = (
        each[:1].query.sql_with_params() for each in (values, later)
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE found(value) AS (SELECT ({first}) "
            f"UNION ALL SELECT ({following}) FROM found WHERE value IS NOT NULL) "
            "SELECT value FROM found WHERE value IS NOT NULL",
            [*own, *others],
        )
        return [value for (value,) in cursor.fetchall()]


def insert_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[tuple[object, ...]]
) -> None:
    """Insert plain values, and the other fields' defaults, several times faster than the ORM."""
    blank = model()
    others = [
        field
        for field in model._meta.fields
        if field.column not in fields and field is not model._meta.auto_field
    ]
    defaults = tuple(f.get_db_prep_save(f.pre_save(blank, True), connection) for f in others)
    columns = [*fields, *(str(field.column) for field in others)]
    if complete := [row + defaults for row in rows]:
        copy_rows(connection, model, columns, complete)


def copy_rows(
    database: BaseDatabaseWrapper,
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
) -> None:
    """Stream rows into a table as they are. Producing them must not query that connection."""
    quote = database.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with database.cursor() as cursor, database.wrap_database_errors:
        if database.vendor == "sqlite":
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)  # type: ignore[arg-type]
        else:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def update_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[tuple[object, ...]]
) -> None:
    """Set plain values. Each row ends with its id; of several with one id, the last counts."""
    if not (distinct := list({row[-1]: row for row in rows}.values())):
        return
    quote = connection.ops.quote_name
    table, columns = quote(model._meta.db_table), list(map(quote, fields))
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            assignments = ", ".join(f"{column} = %s" for column in columns)
            cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", distinct)  # type: ignore[arg-type]
        else:
            assignments = ", ".join(f"{column} = given.{column}" for column in columns)
            arrays = ", ".join(f"%s::{_array_type(model, field)}" for field in [*fields, "id"])
            cursor.execute(
                f"UPDATE {table} SET {assignments} "
                f"FROM unnest({arrays}) AS given ({', '.join(columns)}, id) "
                f"WHERE {table}.id = given.id",
                [list(values) for values in zip(*distinct, strict=True)],
            )


def _array_type(model: type[models.Model], column: str) -> str:
    """Return a column's type without its length, to which a cast would cut a value in silence."""
    (field,) = (field for field in model._meta.fields if field.column == column)
    return f"{str(field.db_type(connection)).partition('(')[0]}[]"
