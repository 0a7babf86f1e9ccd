"""Claims, which keep two indexers from being handed the same record."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from indexer.models import Claim, Draft, StoredRecord

CLAIM_DURATION = timedelta(minutes=30)


def live_claims() -> QuerySet[Claim]:
    return Claim.objects.filter(expires_at__gt=timezone.now())


def claim(record: int, user: User) -> bool:
    """Take or renew the claim on a record, unless someone else holds it. Say which."""
    now = timezone.now()
    available = Claim.objects.filter(Q(user=user) | Q(expires_at__lte=now), record=record)
    if available.update(user=user, expires_at=now + CLAIM_DURATION):
        return True
    held, _ = Claim.objects.get_or_create(
        record_id=record, defaults={"user": user, "expires_at": now + CLAIM_DURATION}
    )
    return held.user_id == user.pk


def release_browsed(record: StoredRecord, user: User) -> None:
    """Free the domain's other records that the user opened before this one, but left untouched."""
    begun = Draft.objects.filter(user=user, edited=True).values("record")
    others = Claim.objects.filter(user=user, record__domain=record.domain_id).exclude(record=record)
    others.exclude(record__in=begun).delete()


def rival(record: StoredRecord, user: User) -> str:
    """Return the name of another indexer who is working on the record, if there is one."""
    claims = live_claims().filter(record=record).exclude(user=user)
    return claims.values_list("user__username", flat=True).first() or ""
