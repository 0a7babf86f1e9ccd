"""Why a record is in the queue and who has it, for any page that shows or acts on records."""

from django import template
from django.contrib.auth.models import User

from indexer.models import Domain, TraineeReview
from indexer.services.accounts.access import members_of
from indexer.services.review.choices import Choice, accepted, choices_of
from indexer.translation import translated_result

register = template.Library()


@register.filter
def reason_text(stored: object) -> str:
    """Return why a record was sent back, in the reader's language."""
    return str(translated_result(stored))


@register.filter
def accepted_choices(review: TraineeReview) -> list[Choice]:
    return accepted(choices_of(review))


@register.simple_tag
def domain_members(domain: Domain) -> list[User]:
    return list(members_of(domain))
