"""The languages that a domain's keyphrases have labels in."""

from django.db.models import QuerySet

from indexer.models import Domain, Label, LabelKind


def languages_of(domain: Domain) -> list[str]:
    """Return the domain's own, then the others in order."""
    later = _translations(domain).order_by("language").values_list("language", flat=True)
    # A step through the index for each language: DISTINCT would read every translation.
    others = [""]
    while following := later.filter(language__gt=others[-1]).first():
        others.append(following)
    return [domain.language, *sorted(others[1:])]


def has_labels_in(domain: Domain, language: str) -> bool:
    return language == domain.language or _translations(domain).filter(language=language).exists()


def _translations(domain: Domain) -> QuerySet[Label]:
    return Label.objects.filter(domain=domain, kind=LabelKind.TRANSLATION)
