"""Accounts, and the one-time links through which users choose their passwords."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from indexer.models import Decision, Invitation, Review, TraineeReview
from indexer.services.accounts.secrets import digest_of, new_secret
from indexer.services.accounts.tokens import revoke_tokens
from keyco.errors import KeycoError

INVITATION_DAYS = 7


def find_user(username: str) -> User:
    try:
        return User.objects.get(username=username)
    except User.DoesNotExist:
        raise KeycoError(
            f"there is no user {username!r}: invite them on the site, or run createsuperuser"
        ) from None


def name_refusal(username: str) -> str | None:
    """Say why a new user cannot have this name, in any letter case, if there is a reason."""
    if User.objects.filter(username__iexact=username).exists():
        return _("There is already a user with this name.")
    decided = Q(username__iexact=username) | Q(withdrawn_by__iexact=username)
    if (
        Review.objects.filter(username__iexact=username).exists()
        or TraineeReview.objects.filter(username__iexact=username).exists()
        or Decision.objects.filter(decided).exists()
    ):
        return _("A removed user’s work is kept under this name. Choose another.")
    return None


def first_admin_link(site: str) -> str | None:
    """Return a link that creates the first admin, unless there is an account already."""
    return None if User.objects.exists() else _new_link(None, site)


@transaction.atomic
def invite(user: User, site: str) -> str:
    """Save the user without a password, and return the one link that lets them choose one.

    For a known user this is a reset: it ends their sessions, tokens and earlier link.
    """
    user.set_unusable_password()
    user.save()
    revoke_tokens(user)
    Invitation.objects.filter(user=user).delete()
    return _new_link(user, site)


def _new_link(user: User | None, site: str) -> str:
    code = new_secret()
    expires_at = timezone.now() + timedelta(days=INVITATION_DAYS)
    Invitation.objects.create(user=user, digest=digest_of(code), expires_at=expires_at)
    # In the query, which is never logged.
    return f"{settings.PUBLIC_URL or site.rstrip('/')}{reverse('join')}?code={code}"


def open_invitation(code: str) -> Invitation | None:
    """Return the invitation with this code, if it can still be used."""
    valid = Invitation.objects.filter(digest=digest_of(code), expires_at__gt=timezone.now())
    invitation = valid.select_related("user").first()
    if invitation is None:
        return None
    if invitation.user is None:
        return None if User.objects.exists() else invitation
    # A password set by command since then also answers the invitation.
    return None if invitation.user.has_usable_password() else invitation


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Use the invitation up, and save the user with the password that they chose."""
    # Each start of `serve` prints its own link for the first admin: one use voids them all.
    if not Invitation.objects.filter(user=invitation.user).delete()[0]:
        raise KeycoError(_("This link has just been used."))
    if invitation.user is None:
        user.is_superuser = True
    user.save()
