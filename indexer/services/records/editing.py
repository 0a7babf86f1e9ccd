"""A person corrects or deletes a record."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from indexer.models import Domain, RecordStatus, StoredRecord
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import locked
from indexer.services.records.contents import content_of, raise_versions, update_contents
from indexer.services.records.erasing import erase_deliveries, erase_titles, erase_traces
from indexer.services.records.snapshots import log_edits, take_snapshots
from indexer.services.records.updates import RecordUpdate
from indexer.services.vocabulary.indexing import respell_after, set_uses, uses_of
from keyco.errors import KeycoError
from keyco.records import Record


def correct_record(
    row: StoredRecord, content: Record, username: str, *, version: int | None = None
) -> None:
    """Give a record another content, unless it is past the `version` that the person saw."""
    domain = row.domain
    with locked(domain):
        current = domain.records.filter(pk=row.pk).first()
        if current and content_of(current) == content:
            return
        if current is None or version not in (None, current.version):
            raise KeycoError(_("This record has changed since you opened it."))
        update = RecordUpdate(content_of(current), content)
        log_edits(take_snapshots({row.pk: update}), username=username)
        update_contents({row.pk: content})
        raise_versions([row.pk])
        if current.status == RecordStatus.INDEXED:
            log_changes(domain, records=[row.identifier])
        row.refresh_from_db()


def delete_record(row: StoredRecord) -> None:
    """Delete a record for good, with its reviews and its earlier texts."""
    domain = row.domain
    with locked(domain):
        if (current := domain.records.filter(pk=row.pk).first()) is None:
            return
        erase_titles(current)
        erase_deliveries(current)
        uses = uses_of([row.pk])[row.pk]
        taught = delete_rows(domain, domain.records.filter(pk=row.pk))
        respell_after(domain, uses, [])
        erase_traces(domain, retrain=taught)


def delete_rows(domain: Domain, rows: QuerySet[StoredRecord]) -> bool:
    """Delete records, inside `locking.locked`. Tell whether any was training data."""
    found = list(rows.values_list("pk", "identifier", "status"))
    indexed = {pk: name for pk, name, status in found if status == RecordStatus.INDEXED}
    set_uses({pk: [] for pk, *_ in found})
    StoredRecord.objects.filter(pk__in=[pk for pk, *_ in found]).only("pk").delete()
    if indexed:
        log_changes(domain, records=indexed.values())
    return bool(indexed)
