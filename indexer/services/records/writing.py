"""Adding one record, and changing its indexing."""

from collections.abc import Iterable

from django.db.models import F
from django.utils.translation import gettext as _

from indexer.models import (
    Domain,
    Indexing,
    KeyphraseStatus,
    RecordStatus,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import locked
from indexer.services.vocabulary.keyphrases import resolve
from keyco.errors import KeycoError
from keyco.keyphrases import fold
from keyco.records import Record


def add_record(domain: Domain, record: Record) -> StoredRecord:
    """Store a record: indexed if it has keyphrases, or else pending.

    A record that is there already is returned as it is. Its id with another text is refused.
    """
    with locked(domain):
        row, created = StoredRecord.objects.get_or_create(
            domain=domain,
            identifier=record.id,
            defaults={
                "title": record.title,
                "abstract": record.abstract,
                "language": record.language,
                "digest": record.digest,
                "folded": fold(record.text),
            },
        )
        if row.digest != record.digest:
            raise KeycoError(_("Another record has the id “%(id)s”.") % {"id": record.id})
        if created and record.keyphrases:
            keyphrases = resolve(domain, record.keyphrases, status=KeyphraseStatus.APPROVED)
            set_indexing(row, keyphrases, status=RecordStatus.INDEXED)
    return row


def set_indexing(
    record: StoredRecord, keyphrases: Iterable[StoredKeyphrase], *, status: str
) -> None:
    """Replace a record's keyphrases and status, raise its version, and log the change."""
    with locked(record.domain):
        current = Indexing.objects.filter(record=record)
        given = {use.keyphrase_id: (use.spelling, use.by_label) for use in current}
        current.delete()
        uses = []
        for position, keyphrase in enumerate(dict.fromkeys(keyphrases)):
            spelling, by_label = given.get(keyphrase.pk, (keyphrase.label, True))
            uses.append(
                Indexing(
                    record=record,
                    keyphrase=keyphrase,
                    position=position,
                    spelling=spelling,
                    # A concept that a person chose or kept no longer depends on its label.
                    by_label=by_label and not keyphrase.uri,
                )
            )
        Indexing.objects.bulk_create(uses)
        StoredRecord.objects.filter(pk=record.pk).update(status=status, version=F("version") + 1)
        record.refresh_from_db(fields=["status", "version"])
        log_changes(record.domain, records=[record.identifier])
