"""The lock under which a domain is changed, and short transactions under it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from indexer.models import Domain
from keyco.errors import KeycoError
from keyco.messages import Message


@contextmanager
def locked(domain: Domain) -> Iterator[None]:
    """Open a transaction in which nobody else changes the domain's records or vocabulary."""
    with transaction.atomic():
        if not Domain.objects.select_for_update(no_key=True).filter(pk=domain.pk).values("pk"):
            raise KeycoError(Message("the domain {slug} has been deleted", slug=domain.slug))
        yield


class ShortTransactions:
    """Successive transactions of long work. They leave SQLite to other writers half of the time."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._next = 0.0

    @contextmanager
    def begin(self) -> Iterator[None]:
        time.sleep(max(0.0, self._next - time.monotonic()))
        started = time.monotonic()
        with locked(self.domain):
            yield
        ended = time.monotonic()
        if connection.vendor == "sqlite":
            self._next = ended + (ended - started)
