"""The log by which every process learns what changed in a domain."""

from collections.abc import Iterable

from django.db.models import F

from indexer.models import Change, Domain


def log_changes(
    domain: Domain, *, records: Iterable[str] = (), keyphrases: Iterable[int] = ()
) -> int:
    """Raise the domain's revision and return it. Call this in the transaction that changed them.

    `records` are the identifiers of records whose text, status or indexing changed, and
    `keyphrases` the ids of keyphrases that were added, edited or deleted.
    """
    rows = Domain.objects.filter(pk=domain.pk)
    rows.update(revision=F("revision") + 1)
    domain.revision = rows.values_list("revision", flat=True).get()
    Change.objects.create(
        domain=domain, revision=domain.revision, records=list(records), keyphrases=list(keyphrases)
    )
    return domain.revision
