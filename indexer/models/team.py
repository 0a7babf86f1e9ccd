"""What a team does with the queue: sending records back, assigning them, and approving."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from indexer.models.domains import Domain
from indexer.models.records import StoredRecord
from indexer.models.reviews import Review

__all__ = ["Assignment", "Referral", "SendBack", "SentBackRecord", "TraineeReview"]


class SendBack(models.Model):
    """Someone sent records that have keyphrases back to the queue, for one reason."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="send_backs")
    username = models.CharField(max_length=150, blank=True)
    # A person's text, or a message as `keyco.messages.to_json` writes it.
    reason = models.JSONField(default=str)
    sent_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"sent back by {self.username}"


class SentBackManager(models.Manager["SentBackRecord"]):
    def unreviewed(self) -> models.QuerySet["SentBackRecord"]:
        return self.filter(review=None)


class SentBackRecord(models.Model):
    """Keeps a record in the queue until it is reviewed. A pending record has no unreviewed one."""

    send_back = models.ForeignKey(SendBack, models.CASCADE, related_name="records", db_index=False)
    record = models.ForeignKey(StoredRecord, models.CASCADE, related_name="sent_back")
    # The record's, so that the queue is counted without reading the records.
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")
    review = models.ForeignKey(
        Review, models.SET_NULL, null=True, related_name="sent_back", db_index=False
    )

    objects = SentBackManager()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_sending", fields=["send_back", "record"])]
        # None on the review alone serves `review IS NULL`, which would span every domain.
        indexes = [
            models.Index(
                name="sent_back_unreviewed",
                fields=["domain", "record", "review"],
                condition=models.Q(review=None),
            ),
            models.Index(
                name="sent_back_reviewed",
                fields=["review"],
                condition=models.Q(review__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.record} {self.send_back}"


class AssignmentManager(models.Manager["Assignment"]):
    def live(self) -> models.QuerySet["Assignment"]:
        """Return those that hold. A deactivated account keeps nothing from the others."""
        return self.filter(user__is_active=True)


class Assignment(models.Model):
    """Keeps a record of the queue, or one that awaits approval, for one member until its review."""

    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="assignment"
    )
    # The record's, as in `SentBackRecord`.
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="assignments", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="assignments")
    assigned_by = models.CharField(max_length=150, blank=True)
    assigned_at = models.DateTimeField(default=timezone.now)
    # By a colleague, who is waiting for the answer: it comes before a manager's.
    referred = models.BooleanField(default=False)
    note = models.TextField(blank=True)

    objects = AssignmentManager()

    class Meta:
        indexes = [models.Index(fields=["domain", "user", "referred", "record"])]

    def __str__(self) -> str:
        return f"{self.record} for {self.user}"


class Referral(models.Model):
    """Someone referred a record, and is to be told of its review.

    It outlasts its `Assignment`, which the colleague may pass on or a manager release.
    """

    record = models.ForeignKey(
        StoredRecord, models.CASCADE, related_name="referrals", db_index=False
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="referrals")
    note = models.TextField(blank=True)
    # What they had chosen, as in `Review.previous`.
    chosen = models.JSONField(default=list)
    answer = models.ForeignKey(Review, models.CASCADE, null=True, related_name="answered")
    # The row stays, since the answer may yet be undone.
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_referral", fields=["record", "user"])]

    def __str__(self) -> str:
        return f"{self.record} referred by {self.user}"

    @property
    def changes(self) -> list[tuple[str, str]]:
        """What the answer made of their choices."""
        return self.answer.changes_from(self.chosen) if self.answer else []


class TraineeReviewManager(models.Manager["TraineeReview"]):
    def waiting(self) -> models.QuerySet["TraineeReview"]:
        return self.filter(approval=None)


class TraineeReview(models.Model):
    """A trainee's finished draft. It changes nothing: its approver's `Review` does."""

    record = models.ForeignKey(StoredRecord, models.CASCADE, related_name="trainee_reviews")
    # The record's, as in `SentBackRecord`.
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="trainee_reviews")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="trainee_reviews"
    )
    # Outlives the account.
    username = models.CharField(max_length=150)
    finished_at = models.DateTimeField(default=timezone.now)
    # These five are as in its draft. A new phrase is only a label here, and no keyphrase.
    draft_id = models.UUIDField(unique=True)
    seconds = models.FloatField(default=0)
    shown = models.JSONField(default=list)
    previous = models.JSONField(default=list)
    choices = models.JSONField(default=list)
    approval = models.ForeignKey(
        Review, models.CASCADE, null=True, related_name="approved", db_index=False
    )
    # What its approver made of it, as in `Review.changes`: [[label, "kept"|"added"|"removed"]]
    changes = models.JSONField(default=list)
    # As in a `Review`.
    ended_assignment = models.JSONField(null=True)

    objects = TraineeReviewManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_waiting_review",
                fields=["domain", "record"],
                condition=models.Q(approval=None),
            ),
            models.UniqueConstraint(
                name="one_approved_review",
                fields=["approval"],
                condition=models.Q(approval__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.record} by {self.username}"

    @property
    def corrected(self) -> bool:
        return any(change != "kept" for _label, change in self.changes)
