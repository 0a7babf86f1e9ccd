"""Imports of records, and what they and people changed in each record."""

from django.db import models
from django.utils import timezone

from indexer.models.domains import Domain
from indexer.models.jobs import Job
from indexer.models.records import StoredRecord

__all__ = ["RecordEdit", "RecordImport"]


class RecordImport(models.Model):
    """One import of records, from its first write on."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="imports", db_index=False)
    # Counted from 1 in each domain.
    number = models.PositiveIntegerField()
    # A job that is run again goes on with its import.
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="record_import")
    # Empty for a command.
    username = models.CharField(max_length=150, blank=True)
    files = models.JSONField(default=list)
    started_at = models.DateTimeField(default=timezone.now)
    # Until it has written everything, it has no report.
    finished = models.BooleanField(default=False)
    report = models.JSONField(null=True)
    # Set as an undo begins, which stops the import if it is still running.
    stopped = models.BooleanField(default=False)
    undone_at = models.DateTimeField(null=True)
    undo_report = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_import", fields=["domain", "number"])]

    def __str__(self) -> str:
        return f"import {self.number} into {self.domain}"


class RecordEdit(models.Model):
    """An import added or changed a record, or a person corrected it."""

    record = models.ForeignKey(StoredRecord, models.CASCADE, related_name="edits", db_index=False)
    record_import = models.ForeignKey(RecordImport, models.CASCADE, null=True, related_name="edits")
    # Of the person, where it is no import's.
    username = models.CharField(max_length=150, blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    # The parts that changed, as they were: see `services.records.snapshots`. Null if it was added.
    before = models.JSONField(null=True)
    # The id of the record's latest review at the time, which tells the later ones.
    last_review = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(name="one_edit", fields=["record", "record_import"])]
        indexes = [models.Index(fields=["record_import", "record"])]

    def __str__(self) -> str:
        return f"edit of {self.record}"
