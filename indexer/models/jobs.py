"""Long work, done in the background."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from indexer.models.domains import Domain

__all__ = ["Job", "JobFile", "JobFilePart"]


class Job(models.Model):
    class Status(models.TextChoices):
        # Its files are still being stored.
        PREPARING = "preparing", _("preparing")
        QUEUED = "queued", _("waiting")
        RUNNING = "running", _("running")
        DONE = "done", _("done")
        FAILED = "failed", _("failed")
        CANCELLED = "cancelled", _("cancelled")

    UNFINISHED = (Status.PREPARING, Status.QUEUED, Status.RUNNING)

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=32)
    # One of a batch's many small jobs: these run side by side, and no page shows them.
    chunk = models.BooleanField(default=False)
    params = models.JSONField(default=dict)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    # Raised by each claim. A worker whose attempt is no longer the latest can store nothing.
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    cancel_requested = models.BooleanField(default=False)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(null=True)
    # What its function returned, or why it failed. Messages keep their templates.
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "chunk", "id"])]
        constraints = [
            models.UniqueConstraint(
                name="one_running_job",
                fields=["domain"],
                condition=models.Q(status="running", chunk=False),
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def finished(self) -> bool:
        return self.status not in self.UNFINISHED

    @property
    def imports(self) -> bool:
        """Whether it is an import that was confirmed, and has not failed or been cancelled."""
        stopped = self.status in (self.Status.FAILED, self.Status.CANCELLED)
        return self.params.get("dry_run") is False and not stopped

    @property
    def abandoned(self) -> bool:
        """Whether its lease has run out, and no worker has taken it up again yet."""
        expired = self.lease_until is not None and self.lease_until < timezone.now()
        return expired and self.status == self.Status.RUNNING


class JobFile(models.Model):
    """A job's input or output. It is in the database because machines share no disk."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="files")
    # The attempt that wrote it, or null for an input.
    attempt = models.PositiveIntegerField(null=True)
    name = models.TextField()
    size = models.PositiveBigIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class JobFilePart(models.Model):
    """A slice of a file, small enough to write without keeping other writers waiting."""

    file = models.ForeignKey(JobFile, models.CASCADE, related_name="parts")
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"part of {self.file}"
