"""What a domain's sentence encoder has worked out. Machines share no disk, so it is kept here."""

import uuid

from django.db import models

from indexer.models.domains import Domain

__all__ = ["EncoderTraining", "StoredLabelVectors"]


class EncoderTraining(models.Model):
    domain = models.OneToOneField(Domain, models.CASCADE, related_name="encoder_training")
    # The encoder's vector of a fixed sentence: a name or a folder may come to hold another model.
    probe = models.BinaryField()
    # The whitening and the rescorer. The stamp is renewed with them, and null until they exist.
    weights = models.BinaryField(default=b"")
    stamp = models.UUIDField(null=True)

    def __str__(self) -> str:
        return f"of {self.domain}"

    def store_weights(self, weights: bytes) -> None:
        EncoderTraining.objects.filter(pk=self.pk).update(weights=weights, stamp=uuid.uuid4())


class StoredLabelVectors(models.Model):
    """Some labels' checksums and vectors, as the bytes of two arrays."""

    training = models.ForeignKey(EncoderTraining, models.CASCADE, related_name="label_vectors")
    keys = models.BinaryField()
    vectors = models.BinaryField()

    def __str__(self) -> str:
        return f"labels {self.training}"
