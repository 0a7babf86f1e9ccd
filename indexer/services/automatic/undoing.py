"""Taking an automatic run back. What people have done since stands."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from indexer.models import (
    AutomaticRun,
    Domain,
    Indexing,
    Job,
    RecordEdit,
    RecordStatus,
    StoredRecord,
)
from indexer.services.automatic.writing import lock_free_records, set_automatic_uses
from indexer.services.db.bulk import among, reported_batches
from indexer.services.db.locking import ShortTransactions
from keyco.errors import KeycoError
from keyco.messages import Message
from keyco.progress import Progress, silent

_BATCH = 500


@dataclass(slots=True)
class RunUndoReport:
    number: int
    pending: int = 0
    """How many records are pending again."""
    in_hand: int = 0
    """How many stay automatic, because someone is working on them."""


def runs_of(domain: Domain) -> QuerySet[AutomaticRun]:
    """Return them newest first. One `has_records` while any record is automatic through it."""
    uses = Indexing.with_duplicates.filter(run=OuterRef("pk"))
    return domain.runs.annotate(has_records=Exists(uses)).order_by("-number")


def find_run(domain: Domain, number: int | None = None) -> AutomaticRun:
    """Return the run with this number, or else the latest that has not been taken back."""
    runs = runs_of(domain)
    if number is None:
        if run := runs.filter(undone_at=None).first():
            return run
        raise KeycoError(Message("{slug} has no automatic run to take back", slug=domain.slug))
    if not 1 <= number <= runs.count():
        raise KeycoError(
            Message("{slug} has no automatic run {number}", slug=domain.slug, number=number)
        )
    return runs.get(number=number)


def records_of(run: AutomaticRun) -> QuerySet[Indexing, int]:
    """Return the ids of the records that are automatic through it."""
    uses = Indexing.with_duplicates.filter(run=run).order_by()
    return uses.values_list("record", flat=True).distinct()


def undo_run(run: AutomaticRun, progress: Progress = silent) -> RunUndoReport:
    """Make its records pending, and release its sample. Doing it again takes those that stayed."""
    transactions, report = ShortTransactions(run.domain), RunUndoReport(run.number)
    with transactions.begin():
        AutomaticRun.objects.filter(pk=run.pk, undone_at=None).update(undone_at=timezone.now())
        run.sampled_records.filter(record__status=RecordStatus.PENDING).delete()
    for batch in reported_batches(sorted(records_of(run)), _BATCH, progress):
        with transactions.begin():
            uses = Indexing.with_duplicates.filter(record__in=among(batch))
            own = {pk for pk, made_by in uses.values_list("record", "run") if made_by == run.pk}
            free = lock_free_records(own)
            set_automatic_uses(run.domain, dict.fromkeys(free, ()))
        report.pending += len(free)
        report.in_hand += len(own - free)
    return report


def run_undo_run(job: Job, progress: Progress) -> object:
    return asdict(undo_run(find_run(job.domain, job.params["number"]), progress))


def withdraw_later_indexing(domain: Domain, edits: Iterable[RecordEdit]) -> None:
    """Before these edits are undone, take away the automatic indexing that rests on them."""
    edit_of = {edit.record_id: edit for edit in edits if edit.before}
    uses = Indexing.with_duplicates.filter(record__in=among(edit_of))
    indexed_at = {pk: when for pk, when in uses.values_list("record", "run__started_at") if when}
    outdated = []
    for row in StoredRecord.objects.filter(pk__in=among(indexed_at)):
        edit = edit_of[row.pk]
        from_its_text = indexed_at[row.pk] > edit.made_at and _had_other_text(row, edit)
        if from_its_text or "indexing" in edit.before:
            outdated.append(row.pk)
    set_automatic_uses(domain, dict.fromkeys(outdated, ()))


def _had_other_text(row: StoredRecord, edit: RecordEdit) -> bool:
    content = edit.before.get("content")
    return bool(content) and (content["title"], content["abstract"]) != (row.title, row.abstract)
