"""Many rows at a time: in batches that fit a query, and written past the ORM."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from django.db import connection, models

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Yield lists of `size` items. The default fits into one query's parameters."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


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
    quote = connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
    _execute(statement, [row + defaults for row in rows])


def update_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[tuple[object, ...]]
) -> None:
    """Set plain values. Each row ends with its id."""
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(field)} = %s" for field in fields)
    _execute(f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s", list(rows))


def _execute(statement: str, rows: list[tuple[object, ...]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)  # type: ignore[arg-type]
