"""The languages that a domain's keyphrases have labels in."""

from django.db.models import QuerySet

from indexer.models import Domain, Label, LabelKind
from indexer.services.db.bulk import distinct_values


def languages_of(domain: Domain) -> list[str]:
    """Return the domain's own, then the others in order."""
    return [domain.language, *sorted(distinct_values(_translations(domain), "language"))]


def has_labels_in(domain: Domain, language: str) -> bool:
    return language == domain.language or _translations(domain).filter(language=language).exists()


def _translations(domain: Domain) -> QuerySet[Label]:
    return Label.objects.filter(domain=domain, kind=LabelKind.TRANSLATION)
