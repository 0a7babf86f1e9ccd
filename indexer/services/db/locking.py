"""The lock under which a domain is changed, and short transactions under it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from indexer.models import Domain
from keyco.errors import KeycoError
from keyco.messages import Message

# A writer that waits for SQLite's lock looks again every 100 ms, and is in no queue.
_GAP_SECONDS = 0.11


@contextmanager
def locked(domain: Domain) -> Iterator[None]:
    """Open a transaction in which nobody else changes the domain's records or vocabulary."""
    with transaction.atomic():
        if not Domain.objects.select_for_update(no_key=True).filter(pk=domain.pk).values("pk"):
            raise KeycoError(Message("the domain {slug} has been deleted", slug=domain.slug))
        yield


class ShortTransactions:
    """Successive transactions of long work, with room for other writers between them."""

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
            self._next = ended + min(_GAP_SECONDS, ended - started)
