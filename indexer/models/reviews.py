"""Indexers' decisions: finished, under way, or put off."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from indexer.models.domains import Domain
from indexer.models.records import StoredRecord
from keyco.keyphrases import label_key

__all__ = ["Claim", "Draft", "Review", "Skip"]

# A longer silence is a break, and does not count as time spent on the record.
LONGEST_PAUSE_SECONDS = 180


class ReviewManager(models.Manager["Review"]):
    def standing(self) -> models.QuerySet["Review"]:
        """Return the reviews in force, neither an undo nor undone, oldest first."""
        # With `undoes=None`, SQLite would read every review from that column's index. With
        # `undone_by=None`, PostgreSQL would expect no row, and sort them all for the latest.
        undone = models.Exists(Review.objects.filter(undoes=models.OuterRef("pk")))
        return self.exclude(undoes__isnull=False).filter(~undone).order_by("id")

    def standing_in(self, domain: Domain) -> models.QuerySet["Review"]:
        return self.standing().filter(domain=domain)

    def latest_of(self, record: StoredRecord) -> "Review | None":
        return self.standing().filter(record=record).last()


class Review(models.Model):
    """One indexer's finished decision on one record. An undo does not delete it."""

    record = models.ForeignKey(StoredRecord, models.CASCADE, related_name="reviews")
    # The record's, so that a domain's reviews are found without reading the records.
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")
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
    # Every suggestion that the page listed, at any time and by any method: [{"label", "kind",
    # "score", "method", "keyphrase": id or null, "verdict": "accepted"|"rejected"|""}].
    # Release 1 kept only the last list, whose method is the review's.
    shown = models.JSONField(default=list)
    # The record's keyphrases afterwards: [{"label", "keyphrase": id, "suggested": bool,
    # "replaces": as in a `Choice`, except from release 1}]
    chosen = models.JSONField(default=list)
    # Its keyphrases beforehand: [{"label", "keyphrase": id}]
    previous = models.JSONField(default=list)
    # The same two as each `Use` that was stored, so that an undo is exact whatever is merged.
    uses_after = models.JSONField(default=list)
    uses_before = models.JSONField(default=list)
    # The fields of the `Assignment` that the record had, for an undo to restore.
    ended_assignment = models.JSONField(null=True)
    # The draft that it was made from, so that sending one twice counts once.
    draft_id = models.UUIDField(null=True, unique=True)

    objects = ReviewManager()

    class Meta:
        indexes = [
            models.Index(name="reviews_by_name", fields=["domain", "username", "record"]),
            models.Index(name="reviews_by_user", fields=["domain", "user", "id"]),
            models.Index(name="reviews_by_day", fields=["user", "finished_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.record} by {self.username}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.domain_id = self.record.domain_id
        super().save(*args, **kwargs)

    @property
    def changes(self) -> list[tuple[str, str]]:
        return self.changes_from(self.previous)

    def changes_from(self, earlier: list[dict[str, Any]]) -> list[tuple[str, str]]:
        """Return each label of those or of its own, as "kept", "added" or "removed"."""
        before, after = (set().union(*map(_names, side)) for side in (earlier, self.chosen))
        return [
            *((e["label"], "kept" if _names(e) & before else "added") for e in self.chosen),
            *((e["label"], "removed") for e in earlier if not _names(e) & after),
        ]


def _names(entry: dict[str, Any]) -> set[object]:
    """A new phrase has no id yet, and a keyphrase may have been renamed."""
    return {entry.get("keyphrase"), label_key(entry["label"])} - {None}


class Draft(models.Model):
    """One indexer's choices on one record, saved at each click. It is not training data."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    record = models.ForeignKey(StoredRecord, models.CASCADE, related_name="drafts", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="drafts")
    # The version of the record that the indexer saw.
    version = models.PositiveIntegerField()
    edited = models.BooleanField(default=False)
    method = models.CharField(max_length=32, blank=True)
    # As in a review. In place of a verdict, "listed" says whether the page still shows it.
    shown = models.JSONField(default=list)
    # The ids of the record's keyphrases at that version, which tell a removal from an addition.
    previous = models.JSONField(default=list)
    # The fields of each `services.review.choices.Choice`.
    choices = models.JSONField(default=list)
    seconds = models.FloatField(default=0)
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_draft", fields=["record", "user"])]

    def __str__(self) -> str:
        return f"{self.user}'s draft of {self.record}"

    @property
    def stale(self) -> bool:
        return self.version != self.record.version

    def seconds_spent(self) -> float:
        pause = (timezone.now() - self.active_at).total_seconds()
        return self.seconds + min(max(pause, 0), LONGEST_PAUSE_SECONDS)


class Claim(models.Model):
    """Keeps a record of the queue from being handed to anyone else, until it expires."""

    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="claim"
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="claims")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.user} on {self.record}"


class Skip(models.Model):
    """Puts a record at the end of one indexer's queue."""

    record = models.ForeignKey(StoredRecord, models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="skips")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_skip", fields=["record", "user"])]

    def __str__(self) -> str:
        return f"{self.user} skipped {self.record}"
