"""Giving many records their automatic indexing, or taking it away, inside `locking.locked`."""

from collections.abc import Collection, Mapping, Sequence

from indexer.models import Domain, StoredRecord
from indexer.services.db.bulk import among, update_rows
from indexer.services.db.changed_records import mark_changed
from indexer.services.records.contents import raise_versions
from indexer.services.records.queued import in_hand, settle_queue
from indexer.services.vocabulary.deriving.uses import Use
from indexer.services.vocabulary.indexing import set_uses, status_with


def lock_free_records(records: Collection[int]) -> set[int]:
    """Return those that nobody has in hand.

    A claim or a draft is made without the domain's lock. So the rows are locked first, which makes
    a new one wait.
    """
    rows = StoredRecord.objects.filter(pk__in=among(records)).values_list("pk", flat=True)
    list(rows.select_for_update())
    return set(rows.exclude(in_hand()))


def set_automatic_uses(domain: Domain, uses: Mapping[int, Sequence[Use]]) -> None:
    """A record that is given none is pending again. The model has nothing to learn from either."""
    set_uses(uses)
    statuses = [(status_with(carried).value, pk) for pk, carried in uses.items()]
    update_rows(StoredRecord, ["status"], statuses)
    raise_versions(list(uses))
    settle_queue(list(uses))
    mark_changed(domain, list(uses))
