"""Who may see and do what. An admin manages every domain."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet

from indexer.models import Assignment, Claim, Domain, Membership, Role, TraineeReview


def domains_of(user: User | AnonymousUser) -> QuerySet[Domain]:
    if not isinstance(user, User) or not user.is_active:
        return Domain.objects.none()
    if user.is_superuser:
        return Domain.objects.all()
    return Domain.objects.filter(memberships__user=user)


def members_of(domain: Domain) -> QuerySet[User]:
    """Return everyone who can work in the domain, by name."""
    members = Q(pk__in=domain.memberships.values("user")) | Q(is_superuser=True)
    return User.objects.filter(members, is_active=True).order_by("username")


def domain_named(user: User, slug: str) -> Domain | None:
    """Return one of `domains_of(user)`. Each API call asks this, and the ORM is slow to word it."""
    domains = Domain.objects.raw(
        "SELECT * FROM indexer_domain d WHERE slug = %s AND (%s OR EXISTS "
        "(SELECT 1 FROM indexer_membership WHERE domain_id = d.id AND user_id = %s))",
        [slug, user.is_superuser, user.pk],
    )
    return next(iter(domains), None) if user.is_active else None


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
    else:
        Membership.objects.update_or_create(domain=domain, user=user, defaults={"role": role})
    _release_records(user)


def set_admin_rights(user: User, *, granted: bool) -> None:
    user.is_superuser = granted
    user.save(update_fields=["is_superuser"])
    _release_records(user)


def _release_records(user: User) -> None:
    """Free the records that the user holds and may no longer review."""
    Claim.objects.filter(user=user).exclude(record__domain__in=domains_of(user)).delete()
    Assignment.objects.filter(user=user).exclude(domain__in=domains_of(user)).delete()
    if not user.is_superuser:
        training = user.memberships.filter(role=Role.TRAINEE).values("domain")
        waiting = TraineeReview.objects.waiting().filter(domain__in=training).values("record")
        for held in (Assignment, Claim):
            held.objects.filter(user=user, record__in=waiting).delete()
