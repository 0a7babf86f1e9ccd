"""Taking back an import of records.

Each of its edits is taken back and deleted in one transaction, so an undo that is broken off goes
on where it stopped. The edit of a record that people have worked on since is kept.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from django.utils import timezone

from indexer.models import Domain, RecordEdit, RecordImport, Review, StoredRecord, TraineeReview
from indexer.services.automatic.undoing import withdraw_later_indexing
from indexer.services.db.bulk import batches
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
            for done, batch in enumerate(batches(pks, _BATCH)):
                with transactions.begin():
                    _undo(domain, list(RecordEdit.objects.filter(pk__in=batch)), report)
                progress(done * _BATCH + len(batch), len(pks))
            respell_all(transactions, mark=False)
        row.update(undone_at=timezone.now(), undo_report=asdict(report))
    return report


def can_undo_import(record_import: RecordImport) -> bool:
    """An import can be undone again, for the records that stayed the first time."""
    return record_import.undone_at is None or record_import.edits.exists()


def _undo(domain: Domain, edits: Sequence[RecordEdit], report: UndoReport) -> None:
    following = _following(edits)
    reviews = defaultdict(list)
    standing = Review.objects.standing().filter(record__in=[edit.record_id for edit in edits])
    for record, review in standing.values_list("record", "pk"):
        reviews[record].append(review)
    # Once removed, these could not tell the catalogue that what it was given no longer holds.
    awaited = awaiting_correction(domain, [edit.record_id for edit in edits if edit.before is None])
    waiting = TraineeReview.objects.waiting().filter(domain=domain)
    submitted = dict(waiting.values_list("record", "finished_at"))
    undone, passed_on = [], []
    staying: dict[int, list[str]] = {}
    for edit in edits:
        later = following.get(edit.record_id)
        since = (pk for pk in reviews[edit.record_id] if pk > edit.last_review)
        waits = later is None and submitted.get(edit.record_id, edit.made_at) > edit.made_at
        if waits or any(later is None or pk <= later.last_review for pk in since):
            staying[edit.record_id] = report.reviewed
        elif later is None and edit.record_id in awaited:
            staying[edit.record_id] = report.undelivered
        elif later is None:
            undone.append(edit)
        elif later.record_import_id is None:
            staying[edit.record_id] = report.corrected
        else:
            # Undoing the later import will then go back to before both.
            later.before = edit.before and {**later.before, **edit.before}
            later.save(update_fields=["before"])
            passed_on.append(edit)
            staying[edit.record_id] = report.reimported
    for row in StoredRecord.objects.filter(pk__in=staying).order_by("pk"):
        staying[row.pk].append(f"{row.identifier} “{heading(row.as_value())}”")
    RecordEdit.objects.filter(pk__in=[edit.pk for edit in undone + passed_on]).delete()
    added = [edit.record_id for edit in undone if edit.before is None]
    delete_rows(domain, StoredRecord.objects.filter(pk__in=added))
    withdraw_later_indexing(domain, undone)
    restore_snapshots(domain, {edit.record_id: edit.before for edit in undone if edit.before})
    report.removed += len(added)
    report.restored += len(undone) - len(added)


def _following(edits: Sequence[RecordEdit]) -> dict[int, RecordEdit]:
    """Return the next edit of each of their records that has one."""
    own = {edit.record_id: edit.pk for edit in edits}
    pks: dict[int, int] = {}
    for pk, record in RecordEdit.objects.filter(record__in=own).values_list("pk", "record"):
        if pk > own[record]:
            pks.setdefault(record, pk)
    return {edit.record_id: edit for edit in RecordEdit.objects.filter(pk__in=pks.values())}
