"""Domains: one collection each, with its language and settings."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

__all__ = ["Domain", "LoadedDemo"]


class Domain(models.Model):
    slug = models.SlugField(_("short name"), max_length=64, unique=True)
    name = models.CharField(_("name"), max_length=200)
    language = models.CharField(_("language"), max_length=8)
    closed = models.BooleanField(_("closed vocabulary"), default=False)
    thesauri_only = models.BooleanField(_("thesauri only"), default=False)
    topic_lambda = models.FloatField(_("λ for topics"), default=0.1)
    keyphrase_lambda = models.FloatField(_("λ for keyphrases"), default=0.5)
    # Whether every import of records ends with an automatic run, and with which options.
    auto_index = models.BooleanField(default=False)
    auto_min_f1 = models.FloatField(default=0.6)
    auto_sample = models.FloatField(default=0.05)
    # A sentence encoder's name on the Hugging Face hub, or its folder. Only an admin sets it.
    encoder = models.TextField(blank=True, default="", editable=False)
    # Raised by `services.db.changes` alone: save a domain with `update_fields`.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # When keyco last changed a record's keyphrases. `services.db.changed_records` alone sets it.
    changed_at = models.DateTimeField(null=True, editable=False)
    # The end of the lease that an import renews from its first change until the domain is trained.
    # Once past, that import is taken to be broken off, and the next one trains.
    importing_until = models.DateTimeField(null=True, editable=False)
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
    def is_closed(self) -> bool:
        """Whether it takes no new keyphrase, which either setting sees to."""
        return self.closed or self.thesauri_only

    @property
    def importing(self) -> bool:
        """Whether an import is under way, which will end by training the domain."""
        return self.importing_until is not None and timezone.now() < self.importing_until


class LoadedDemo(models.Model):
    """A demonstration domain that was loaded. It outlives the domain, which so stays deleted."""

    slug = models.SlugField(max_length=64, unique=True)

    def __str__(self) -> str:
        return self.slug
