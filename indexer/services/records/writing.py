"""Adding one record, and changing its indexing."""

from collections.abc import Iterable, Sequence

from django.db.models import F
from django.utils.translation import gettext as _

from indexer.models import (
    Domain,
    RecordStatus,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.db.changed_records import mark_changed
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import locked
from indexer.services.records.contents import insert_contents
from indexer.services.vocabulary.choosing import resolve
from indexer.services.vocabulary.deriving.uses import Use
from indexer.services.vocabulary.indexing import (
    as_reviewed,
    respell_after,
    set_uses,
    status_with,
    uses_of,
)
from keyco.errors import KeycoError
from keyco.records import Record, check_counts


def add_record(domain: Domain, record: Record) -> StoredRecord:
    """Store a record: indexed if it has keyphrases, or else pending.

    A record that is there already is returned as it is. Its id with another text is refused.
    """
    with locked(domain):
        if created := not domain.records.filter(identifier=record.id).exists():
            check_counts(record)
            insert_contents(domain, [(record, RecordStatus.PENDING.value)])
        row = domain.records.get(identifier=record.id)
        if row.digest != record.digest:
            raise KeycoError(_("Another record has the id “%(id)s”.") % {"id": record.id})
        if created and record.keyphrases:
            set_indexing(row, resolve(domain, record.keyphrases, proposed=False))
    return row


def set_indexing(record: StoredRecord, keyphrases: Iterable[StoredKeyphrase]) -> list[Use]:
    """Index a record as a person has chosen, and return the uses that it now has."""
    with locked(record.domain):
        replace_uses(record, uses := as_reviewed(uses_of([record.pk])[record.pk], keyphrases))
    return uses


def replace_uses(record: StoredRecord, uses: Sequence[Use]) -> None:
    """Raise the record's version, and mark and log the change. Without a use, it is pending."""
    status = status_with(uses)
    with locked(record.domain):
        before = uses_of([record.pk])[record.pk]
        set_uses({record.pk: uses})
        respell_after(record.domain, before, uses)
        StoredRecord.objects.filter(pk=record.pk).update(status=status, version=F("version") + 1)
        record.refresh_from_db(fields=["status", "version"])
        mark_changed(record.domain, [record.pk])
        log_changes(record.domain, records=[record.identifier])
