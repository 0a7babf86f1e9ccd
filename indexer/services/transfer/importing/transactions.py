"""An import's transactions, which tell other processes that it is under way, and its training."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.utils import timezone

from indexer.models import Domain
from indexer.services.db.heartbeat import heartbeat
from indexer.services.db.locking import ShortTransactions, locked
from indexer.services.transfer.importing.stages import Stages
from keyco.errors import KeycoError

_RENEWALS_PER_LEASE = 4

_SMALL = 50
"""A change that names no more records and keyphrases than this keeps no indexer waiting."""


class ImportTransactions(ShortTransactions):
    """A transaction that logs a change makes training due, and takes a lease on the domain."""

    changed = False

    @contextmanager
    def begin(self) -> Iterator[None]:
        with super().begin():
            before = Domain.objects.values_list("revision", flat=True).get(pk=self.domain.pk)
            yield
            logged = self.domain.changes.filter(revision__gt=before)
            if sizes := {each.pk: len(each.records) + len(each.keyphrases) for each in logged}:
                large = [pk for pk, size in sizes.items() if size > _SMALL]
                logged.filter(pk__in=large).update(deferrable=True)
                self.changed = True
                self._lease(settings.JOB_LEASE_SECONDS)

    def renew_lease(self) -> None:
        if self.changed:
            # The import's own next step fails too, and says why.
            with suppress(Error, OSError, KeycoError), locked(self.domain):
                self._lease(settings.JOB_LEASE_SECONDS)

    def end_lease(self) -> None:
        if self.changed:
            with suppress(Error, OSError):  # Then it runs out.
                self._lease(0)

    def _lease(self, seconds: int) -> None:
        until = timezone.now() + timedelta(seconds=seconds)
        Domain.objects.filter(pk=self.domain.pk).update(importing_until=until)


@contextmanager
def importing(domain: Domain, stages: Stages) -> Iterator[ImportTransactions]:
    """Give an import its transactions, then train. If it is broken off, its work counts at once."""
    transactions = ImportTransactions(domain)
    interval = settings.JOB_LEASE_SECONDS / _RENEWALS_PER_LEASE
    try:
        with heartbeat(transactions.renew_lease, interval, "Renewing an import's lease"):
            yield transactions
            trained_at = leave_trained(transactions, stages)
    except BaseException:
        transactions.end_lease()
        raise
    if trained_at is not None:
        with locked(domain):
            # What another import has written meanwhile is still to be trained on.
            if not domain.changes.filter(revision__gt=trained_at, deferrable=True).exists():
                Domain.objects.filter(pk=domain.pk).update(importing_until=None)


def complete_training(domain: Domain, stages: Stages) -> None:
    """Train if an import or an undo was broken off after its last write."""
    with importing(domain, stages):
        pass


def leave_trained(transactions: ImportTransactions, stages: Stages) -> int | None:
    """Train if this import changed the domain, or an earlier one that was broken off did.

    Return the revision that was trained on, if any.
    """
    domain = transactions.domain
    with locked(domain):
        domain.refresh_from_db()
    if not (transactions.changed or domain.importing_until) and domain.trainings.exists():
        return None
    from indexer.services.suggestions.training import train

    with stages("Training", unit="records") as progress:
        return train(domain, progress).revision
