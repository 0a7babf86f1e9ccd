"""An import's transactions, which tell other processes that it is under way, and its training."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from indexer.models import Domain
from indexer.services.db.locking import ShortTransactions
from indexer.services.transfer.importing.stages import Stages

LONGEST_SILENCE = timedelta(minutes=15)
"""An import that has changed nothing for longer than any training takes was killed."""

_SMALL = 50
"""A change that names no more records and keyphrases than this keeps no indexer waiting."""


class ImportTransactions(ShortTransactions):
    """A transaction that logs a change makes training due."""

    @contextmanager
    def begin(self) -> Iterator[None]:
        row = Domain.objects.filter(pk=self.domain.pk)
        with super().begin():
            before = row.values_list("revision", flat=True).get()
            yield
            logged = self.domain.changes.filter(revision__gt=before)
            if sizes := {each.pk: len(each.records) + len(each.keyphrases) for each in logged}:
                large = [pk for pk, size in sizes.items() if size > _SMALL]
                logged.filter(pk__in=large).update(deferrable=True)
                row.update(importing_until=timezone.now() + LONGEST_SILENCE)


@contextmanager
def importing(domain: Domain, stages: Stages) -> Iterator[ImportTransactions]:
    """Give an import its transactions, then train. If it is broken off, its work counts at once."""
    try:
        yield ImportTransactions(domain)
        leave_trained(domain, stages)
    except BaseException:
        now = timezone.now()
        Domain.objects.filter(pk=domain.pk, importing_until__gt=now).update(importing_until=now)
        raise


def leave_trained(domain: Domain, stages: Stages) -> None:
    """Train the domain if this import changed it, or an earlier one that was broken off did."""
    domain.refresh_from_db()
    if domain.importing_until or not domain.trainings.exists():
        from indexer.services.suggestions.training import train

        with stages("Training", unit="records") as progress:
            train(domain, progress)
        # What another import has changed meanwhile is still to be trained on.
        unchanged = Domain.objects.filter(pk=domain.pk, importing_until=domain.importing_until)
        unchanged.update(importing_until=None)
