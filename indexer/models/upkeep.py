"""What indexed records probably lack, and the concepts whose records are yet to be found."""

from django.db import models

from indexer.models.domains import Domain
from indexer.models.records import StoredRecord
from indexer.models.reviews import Review
from indexer.models.vocabulary import StoredKeyphrase

__all__ = ["NewConcept", "OmissionList", "StoredOmission"]


class OmissionList(models.TextChoices):
    ANY_KEYPHRASE = "any"
    NEW_CONCEPTS = "new"


class StoredOmission(models.Model):
    """A line of a list. A later search removes it only if it is undecided."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="omissions", db_index=False)
    list = models.CharField(max_length=8, choices=OmissionList)
    record = models.ForeignKey(
        StoredRecord, models.CASCADE, related_name="omissions", db_index=False
    )
    keyphrase = models.ForeignKey(StoredKeyphrase, models.CASCADE, related_name="+")
    score = models.FloatField()
    # That of the text which was judged.
    digest = models.CharField(max_length=24)
    # {"spans": [[start, end]], "companion": [keyphrase id, its records, those with both] or null,
    # "neighbours": [record id]}. It holds no text, which would outlive its record.
    reasons = models.JSONField(default=dict)
    dismissed = models.BooleanField(default=False)
    # The review that added it. Once that is undone, on any page, the line is undecided again.
    review = models.ForeignKey(Review, models.SET_NULL, null=True, related_name="+")
    decided_by = models.CharField(max_length=150, blank=True)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "indexer_omission"
        constraints = [
            models.UniqueConstraint(name="one_omission", fields=["record", "keyphrase", "list"])
        ]
        indexes = [
            models.Index(fields=["domain", "list", "dismissed", "-score", "id"]),
            models.Index(fields=["domain", "list", "decided_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.keyphrase} for {self.record}"


class NewConcept(models.Model):
    """A concept that an edition added after records had been indexed, until they are searched."""

    keyphrase = models.OneToOneField(
        StoredKeyphrase, models.CASCADE, primary_key=True, related_name="+"
    )
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="new_concepts")

    def __str__(self) -> str:
        return str(self.keyphrase)
