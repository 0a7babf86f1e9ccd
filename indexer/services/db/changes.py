"""The log by which every process learns what changed in a domain."""

from collections.abc import Iterable
from uuid import UUID

from django.db import connection
from django.db.models import F

from indexer.models import Change, Domain

REVISIONS_KEPT = 10_000
"""A model that is further behind is built anew. Servers keep pace, and training renews a cache."""
_PRUNING_INTERVAL = 100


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
    if domain.revision > REVISIONS_KEPT and not domain.revision % _PRUNING_INTERVAL:
        domain.changes.filter(revision__lte=domain.revision - REVISIONS_KEPT).delete()
    return domain.revision


def latest_change(domain: Domain) -> tuple[int, UUID | None]:
    return domain.changes.order_by("revision").values_list("revision", "stamp").last() or (0, None)


def keyphrases_may_have_changed(domain: Domain, since: int) -> bool:
    """Whether any has changed after that revision, or the log no longer tells."""
    later = domain.changes.filter(revision__gt=since)
    return since < domain.revision - REVISIONS_KEPT or later.exclude(keyphrases=[]).exists()


def log_from(domain: Domain, revision: int) -> list[tuple[int, UUID, bool]]:
    """Return the revision, stamp and `deferrable` of each change from that one on, in order.

    Each suggestion asks this first, and the ORM takes longer to word it than to run it.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            'SELECT revision, stamp, "deferrable" FROM indexer_change '
            "WHERE domain_id = %s AND revision >= %s ORDER BY revision",
            [domain.pk, revision],
        )
        return [(number, UUID(str(stamp)), bool(flag)) for number, stamp, flag in cursor.fetchall()]
