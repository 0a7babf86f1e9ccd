"""Domains: one collection each, with its language and settings."""

from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

__all__ = ["Domain"]

# An import that has been silent for longer than any training takes was broken off.
LONGEST_SILENCE = timedelta(minutes=15)


class Domain(models.Model):
    slug = models.SlugField(_("short name"), max_length=64, unique=True)
    name = models.CharField(_("name"), max_length=200)
    language = models.CharField(_("language"), max_length=8)
    closed = models.BooleanField(_("closed vocabulary"), default=False)
    topic_lambda = models.FloatField(_("λ for topics"), default=0.1)
    keyphrase_lambda = models.FloatField(_("λ for keyphrases"), default=0.5)
    # Raised by `services.changes` alone: save a domain with `update_fields`.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # An import has changed what the ranker learns from, and has not got as far as training.
    training_due = models.BooleanField(default=False, editable=False)
    import_seen_at = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(
                name="domain_lambdas_in_range",
                condition=models.Q(topic_lambda__range=(0, 1), keyphrase_lambda__range=(0, 1)),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def importing(self) -> bool:
        """Whether an import is under way, which will end by training the domain."""
        seen = self.import_seen_at
        return seen is not None and timezone.now() - seen < LONGEST_SILENCE
