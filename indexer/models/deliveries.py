"""The records whose keyphrases were changed in keyco, and their deliveries to the catalogue."""

from django.db import models

from indexer.models.domains import Domain
from indexer.models.jobs import Job
from indexer.models.records import StoredRecord
from keyco.records import MAX_ID_LENGTH

__all__ = ["ChangedRecord", "DeliveredRecord", "Delivery", "DeliveryPart"]


class ChangedRecord(models.Model):
    """A record whose keyphrases were changed in keyco. `services.db.changed_records` marks them."""

    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="changed"
    )
    domain = models.ForeignKey(
        Domain, models.CASCADE, related_name="changed_records", db_index=False
    )
    first_changed_at = models.DateTimeField()
    changed_at = models.DateTimeField()
    undelivered = models.BooleanField(default=True)

    class Meta:
        indexes = [
            models.Index(fields=["domain", "changed_at", "record"]),
            models.Index(
                name="undelivered_records",
                fields=["domain", "record"],
                condition=models.Q(undelivered=True),
            ),
        ]

    def __str__(self) -> str:
        return f"change of {self.record}"


class Delivery(models.Model):
    """One file of undelivered records."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="deliveries", db_index=False)
    # Counted from 1 in each domain. Null until the file is whole and has been handed over.
    number = models.PositiveIntegerField(null=True)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="delivery")
    # Empty for a command.
    username = models.CharField(max_length=150, blank=True)
    made_at = models.DateTimeField(null=True)
    format = models.CharField(max_length=32)
    # With the dot, and with `.gz` or `.zip` if the file is packed.
    extension = models.TextField()
    count = models.PositiveIntegerField(default=0)
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    # One of its records was deleted, and so the file was.
    erased = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_delivery", fields=["domain", "number"])]

    def __str__(self) -> str:
        return f"delivery {self.number} of {self.domain}"

    @property
    def filename(self) -> str:
        return f"{self.domain.slug}-delivery-{self.number:05}{self.extension}"


class DeliveredRecord(models.Model):
    """A record in a delivery's file. Its id outlives its row, which undoing an import removes."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="records", db_index=False)
    identifier = models.CharField(max_length=MAX_ID_LENGTH)

    class Meta:
        indexes = [
            models.Index(fields=["identifier"]),
            models.Index(fields=["delivery", "identifier"]),
        ]

    def __str__(self) -> str:
        return f"{self.identifier} in {self.delivery}"


class DeliveryPart(models.Model):
    """A slice of a delivery's file, compressed with zlib."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="parts")
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"part of {self.delivery}"
