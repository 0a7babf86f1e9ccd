"""The languages that a domain's keyphrases have labels in."""

from django.db.models import QuerySet

from indexer.models import Domain, Label, LabelKind


def languages_of(domain: Domain) -> list[str]:
    """Return the domain's own, then the others in order."""
    others = _translations(domain).values_list("language", flat=True).distinct()
    return [domain.language, *sorted(others)]


def has_labels_in(domain: Domain, language: str) -> bool:
    return language == domain.language or _translations(domain).filter(language=language).exists()


def _translations(domain: Domain) -> QuerySet[Label]:
    return Label.objects.filter(domain=domain, kind=LabelKind.TRANSLATION)
