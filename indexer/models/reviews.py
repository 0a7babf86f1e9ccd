"""Indexers' decisions."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from indexer.models.records import Record

__all__ = ["Review"]


class Review(models.Model):
    """One indexer's finished decision on one record. Rows are only ever added."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="reviews")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="reviews"
    )
    # Outlives the account.
    username = models.CharField(max_length=150)
    finished_at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(default=0)
    method = models.CharField(max_length=32, blank=True)
    # An undo is a row of its own, which names the review that it takes back.
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    # [{"label", "kind", "score", "keyphrase": id or null, "verdict": "accepted"|"rejected"|""}]
    shown = models.JSONField(default=list)
    # The record's keyphrases afterwards: [{"label", "keyphrase": id, "suggested": bool}]
    chosen = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.record} by {self.username}"
