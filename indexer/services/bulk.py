"""Many rows at a time, in transactions short enough to leave the database to the indexers."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import connection, models, transaction

from indexer.models import Domain

T = TypeVar("T")

# A writer that waits for SQLite's lock looks again every 100 ms, and is in no queue.
_GAP_SECONDS = 0.11


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Yield lists of `size` items. The default fits into one query's parameters."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


@contextmanager
def locked(domain: Domain) -> Iterator[None]:
    """Open a transaction in which nobody else changes the domain's records or vocabulary."""
    with transaction.atomic():
        list(Domain.objects.select_for_update(no_key=True).filter(pk=domain.pk).values("pk"))
        yield


class Turns:
    """Successive transactions of long work, with room for other writers between them."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._next = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        time.sleep(max(0.0, self._next - time.monotonic()))
        started = time.monotonic()
        with locked(self.domain):
            yield
        ended = time.monotonic()
        if connection.vendor == "sqlite":
            self._next = ended + min(_GAP_SECONDS, ended - started)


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
