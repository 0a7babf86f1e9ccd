"""What a domain's model is made from, beside its records and vocabulary."""

import uuid

from django.db import models

from indexer.models.domains import Domain
from indexer.models.records import StoredRecord

__all__ = ["Change", "StoredSuggestions", "Training"]


class Change(models.Model):
    """What one revision of a domain touched, so that each process can catch up."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="changes", db_index=False)
    revision = models.PositiveBigIntegerField()
    # Tells this revision from one of the same number in a restored or re-created database.
    stamp = models.UUIDField(default=uuid.uuid4)
    records = models.JSONField(default=list)
    keyphrases = models.JSONField(default=list)
    # A large batch of an import, which servers need not apply while that import runs.
    deferrable = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_change", fields=["domain", "revision"])]

    def __str__(self) -> str:
        return f"{self.domain} at {self.revision}"


class Training(models.Model):
    """The weights that one run of `train` fixed."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="trainings")
    stamp = models.UUIDField(default=uuid.uuid4)
    # The domain's revision when the run began.
    revision = models.PositiveBigIntegerField(default=0)
    record_count = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    weights = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.domain} on {self.record_count} records"


class StoredSuggestions(models.Model):
    """What `annotate_batch` last proposed for a pending record."""

    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="stored_suggestions"
    )
    suggestions = models.JSONField()

    def __str__(self) -> str:
        return f"for {self.record}"
