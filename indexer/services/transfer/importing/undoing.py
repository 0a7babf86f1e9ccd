"""Taking back an import of records.

Each of its edits is taken back and deleted in one transaction, so an undo that is broken off goes
on where it stopped. The edit of a record that people have worked on since is kept.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.utils import timezone

from indexer.models import Domain, RecordEdit, RecordImport, Review, StoredRecord, TraineeReview
from indexer.services.automatic.undoing import withdraw_later_indexing
from indexer.services.db.bulk import among, reported_batches, update_rows
from indexer.services.db.locking import locked
from indexer.services.records.changed import awaiting_correction
from indexer.services.records.editing import delete_rows
from indexer.services.records.snapshots import restore_snapshots
from indexer.services.records.updates import heading
from indexer.services.transfer.importing.history import find_import
from indexer.services.transfer.importing.reports import UndoReport
from indexer.services.transfer.importing.stages import Stages, unreported
from indexer.services.transfer.importing.transactions import importing
from indexer.services.vocabulary.spelling import respell_all
from keyco.errors import KeycoError
from keyco.messages import Message

_BATCH = 300


def undo_import(
    domain: Domain, number: int | None = None, stages: Stages = unreported
) -> UndoReport:
    """Undo the import with this number, or else the latest, and leave the domain trained."""
    with locked(domain):
        record_import = find_import(domain, number)
        if not can_undo_import(record_import):
            raise KeycoError(
                Message("import {number} has been undone already", number=record_import.number)
            )
        row = RecordImport.objects.filter(pk=record_import.pk)
        row.update(stopped=True)
    report = UndoReport(number=record_import.number, files=record_import.files)
    pks = list(record_import.edits.values_list("pk", flat=True))
    with importing(domain, stages) as transactions:
        with stages("Undoing", unit="records") as progress:
            for batch in reported_batches(pks, _BATCH, progress):
                with transactions.begin():
                    _undo(domain, list(RecordEdit.objects.filter(pk__in=among(batch))), report)
            respell_all(transactions, mark=False)
        row.update(undone_at=timezone.now(), undo_report=asdict(report))
    return report


def can_undo_import(record_import: RecordImport) -> bool:
    """An import can be undone again, for the records that stayed the first time."""
    return record_import.undone_at is None or record_import.edits.exists()


def _undo(domain: Domain, edits: Sequence[RecordEdit], report: UndoReport) -> None:
    following = _following(edits)
    reviewed = _reviewed_since(edits, following)
    # Once removed, these could not tell the catalogue that what it was given no longer holds.
    undelivered = awaiting_correction(domain, _added(edits))
    undone, merged = [], []
    staying: dict[int, list[str]] = {}
    for edit in edits:
        later = following.get(edit.record_id)
        if edit.record_id in reviewed:
            staying[edit.record_id] = report.reviewed
        elif later and later.record_import_id:
            staying[edit.record_id] = report.reimported
            merged.append(edit)
        elif later:
            staying[edit.record_id] = report.corrected
        elif edit.record_id in undelivered:
            staying[edit.record_id] = report.undelivered
        else:
            undone.append(edit)
    for row in StoredRecord.objects.filter(pk__in=among(staying)).order_by("pk"):
        staying[row.pk].append(f"{row.identifier} “{heading(row.as_value())}”")
    _merge_into(following, merged)
    RecordEdit.objects.filter(pk__in=among(edit.pk for edit in undone + merged)).delete()
    delete_rows(domain, StoredRecord.objects.filter(pk__in=among(added := _added(undone))))
    withdraw_later_indexing(domain, undone)
    restore_snapshots(domain, {edit.record_id: edit.before for edit in undone if edit.before})
    report.removed += len(added)
    report.restored += len(undone) - len(added)


def _added(edits: Sequence[RecordEdit]) -> list[int]:
    return [edit.record_id for edit in edits if edit.before is None]


def _reviewed_since(edits: Sequence[RecordEdit], following: Mapping[int, RecordEdit]) -> set[int]:
    """Return the records that were reviewed between their edit and the next, if there is one.

    A trainee's review that awaits approval counts, where no edit follows.
    """
    edit_of, found = {edit.record_id: edit for edit in edits}, set()
    reviews = Review.objects.standing().filter(record__in=among(edit_of))
    for record, pk in reviews.values_list("record", "pk"):
        later = following.get(record)
        if pk > edit_of[record].last_review and (later is None or pk <= later.last_review):
            found.add(record)
    waiting = TraineeReview.objects.waiting().filter(record__in=among(edit_of))
    for record, finished_at in waiting.values_list("record", "finished_at"):
        if finished_at > edit_of[record].made_at and record not in following:
            found.add(record)
    return found


def _merge_into(following: Mapping[int, RecordEdit], edits: Sequence[RecordEdit]) -> None:
    """Give each edit's snapshot to the next, so that undoing that one goes back to before both."""
    rows = []
    for edit in edits:
        later = following[edit.record_id]
        both = edit.before and later.before | edit.before
        rows.append((None if both is None else json.dumps(both, ensure_ascii=False), later.pk))
    update_rows(RecordEdit, ["before"], rows)


def _following(edits: Sequence[RecordEdit]) -> dict[int, RecordEdit]:
    """Return the next edit of each of their records that has one."""
    own = {edit.record_id: edit.pk for edit in edits}
    pks: dict[int, int] = {}
    for pk, record in RecordEdit.objects.filter(record__in=among(own)).values_list("pk", "record"):
        if pk > own[record]:
            pks.setdefault(record, pk)
    following = RecordEdit.objects.filter(pk__in=among(pks.values()))
    return {edit.record_id: edit for edit in following}
