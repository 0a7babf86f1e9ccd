"""Who may do what."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from indexer.models.domains import Domain

__all__ = ["Invitation", "Membership", "Role", "Token"]


class Role(models.TextChoices):
    """Each may do all that the ones before it may."""

    TRAINEE = "trainee", _("trainee")
    INDEXER = "indexer", _("indexer")
    MANAGER = "manager", _("manager")

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Membership(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.INDEXER)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_role", fields=["domain", "user"])]

    def __str__(self) -> str:
        return f"{self.user} in {self.domain}"


class Token(models.Model):
    """A key to the API, with its owner's rights. Only its hash is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    # Enough to tell two tokens apart, and no help in guessing one.
    prefix = models.CharField(max_length=16)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or self.prefix


class Invitation(models.Model):
    """A one-time link that sets a user's password or, without a user, creates the first admin."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="invitation"
    )
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"for {self.user or 'the first admin'}"
