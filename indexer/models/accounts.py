"""Who may do what."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from indexer.models.domains import Domain

__all__ = ["Membership", "Role"]


class Role(models.TextChoices):
    INDEXER = "indexer", _("indexer")
    MANAGER = "manager", _("manager")


class Membership(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.INDEXER)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_role", fields=["domain", "user"])]

    def __str__(self) -> str:
        return f"{self.user} in {self.domain}"
