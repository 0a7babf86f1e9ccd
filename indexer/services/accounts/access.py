"""Who may see and do what. An admin manages every domain."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from indexer.models import Claim, Domain, Membership, Role


def domains_of(user: User | AnonymousUser) -> QuerySet[Domain]:
    if not isinstance(user, User) or not user.is_active:
        return Domain.objects.none()
    if user.is_superuser:
        return Domain.objects.all()
    return Domain.objects.filter(memberships__user=user)


def role_in(user: User | AnonymousUser, domain: Domain) -> Role | None:
    """Return the user's role, or None for an outsider."""
    if not isinstance(user, User) or not user.is_active:
        return None
    if user.is_superuser:
        return Role.MANAGER
    membership = Membership.objects.filter(domain=domain, user=user).first()
    return Role(membership.role) if membership else None


def set_role(user: User, domain: Domain, role: Role | None) -> None:
    """Give the user a role in the domain, or with None remove them from it."""
    if role is None:
        Membership.objects.filter(domain=domain, user=user).delete()
        _release_claims(user)
    else:
        Membership.objects.update_or_create(domain=domain, user=user, defaults={"role": role})


def set_admin_rights(user: User, *, granted: bool) -> None:
    user.is_superuser = granted
    user.save(update_fields=["is_superuser"])
    _release_claims(user)


def _release_claims(user: User) -> None:
    """Free the records that the user holds in domains that are no longer theirs."""
    Claim.objects.filter(user=user).exclude(record__domain__in=domains_of(user)).delete()
