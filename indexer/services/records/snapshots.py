"""Saving parts of records before they change, and putting them back.

A snapshot is a JSON object with any of the parts `content`, `source` and `indexing`. Call all of
these inside `locking.locked`.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Max

from indexer.models import Domain, RecordEdit, RecordImport, RecordStatus, Review, StoredRecord
from indexer.services.db.bulk import insert_rows, update_rows
from indexer.services.db.changes import log_changes
from indexer.services.records.changed import mark_restored
from indexer.services.records.contents import raise_versions, set_sources, update_contents
from indexer.services.records.queued import settle_queue
from indexer.services.records.updates import RecordUpdate
from indexer.services.vocabulary.deriving.uses import Use
from indexer.services.vocabulary.indexing import restorable, set_uses, status_with, uses_of
from keyco.records import Record, Source

Snapshot = dict[str, Any]


def take_snapshots(
    updates: Mapping[int, RecordUpdate], reindexed: Collection[int] = ()
) -> dict[int, Snapshot]:
    """Save what the updates change, and the status and keyphrases of the `reindexed`."""
    snapshots: dict[int, Snapshot] = {pk: {} for pk in updates}
    for pk, update in updates.items():
        if update.new_content:
            snapshots[pk]["content"] = update.old.as_json()
        if update.new_source:
            snapshots[pk]["source"] = _encoded(update.old.source)
    uses = uses_of(reindexed)
    for pk, status in StoredRecord.objects.filter(pk__in=reindexed).values_list("pk", "status"):
        snapshots[pk]["indexing"] = {"status": status, "uses": uses[pk]}
    return snapshots


def log_edits(
    snapshots: Mapping[int, Snapshot | None],
    record_import: RecordImport | None = None,
    username: str = "",
) -> None:
    """Keep the snapshots. A record that has none is new."""
    known = [pk for pk, snapshot in snapshots.items() if snapshot is not None]
    reviews = Review.objects.filter(record__in=known).values_list("record")
    last_reviews = dict(reviews.annotate(Max("pk")))
    # An import that goes on after a break has the older snapshot already.
    edits = RecordEdit.objects.filter(record__in=known).values_list("record", "record_import")
    logged = {pk for pk, made_by in edits if record_import and made_by == record_import.pk}
    origin = record_import.pk if record_import else None, username
    insert_rows(
        RecordEdit,
        ["record_id", "record_import_id", "username", "last_review", "before"],
        [
            (
                pk,
                *origin,
                last_reviews.get(pk, 0),
                each and json.dumps(each, ensure_ascii=False),
            )
            for pk, each in snapshots.items()
            if pk not in logged
        ],
    )


def restore_snapshots(domain: Domain, snapshots: Mapping[int, Snapshot]) -> None:
    def parts(name: str) -> dict[int, Any]:
        return {pk: snapshot[name] for pk, snapshot in snapshots.items() if name in snapshot}

    contents, indexing = parts("content"), parts("indexing")
    update_contents({pk: Record.from_json(fields) for pk, fields in contents.items()})
    set_sources({pk: decoded_source(source) for pk, source in parts("source").items()})
    uses = {pk: restorable([Use(*use) for use in each["uses"]]) for pk, each in indexing.items()}
    statuses = [
        (status_with(uses[pk]).value if each["uses"] else each["status"], pk)
        for pk, each in indexing.items()
    ]
    update_rows(StoredRecord, ["status"], statuses)
    settle_queue(indexing.keys())
    set_uses(uses)
    mark_restored(domain, uses)
    raise_versions(changed := contents.keys() | indexing.keys())
    rows = StoredRecord.objects.filter(pk__in=changed).values_list("pk", "identifier", "status")
    if taught := [
        name for pk, name, status in rows if pk in indexing or status == RecordStatus.INDEXED
    ]:
        log_changes(domain, records=taught)


def _encoded(source: Source | None) -> list[Any] | None:
    if source is None:
        return None
    return [source.format, b64encode(source.data).decode(), source.subjects, dict(source.read_as)]


def decoded_source(fields: list[Any] | None) -> Source | None:
    return Source(fields[0], b64decode(fields[1]), *fields[2:]) if fields else None
