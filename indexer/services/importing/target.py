"""The domain that an import goes into: found or made beforehand, and trained afterwards."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from django.utils import timezone

from indexer.models import Domain
from indexer.services.domains import check_slug, create_domain, known_language
from keyco.errors import KeycoError
from keyco.progress import Progress, silent


class Stages(Protocol):
    """Opens the progress report of one stage of long work."""

    def __call__(self, title: str, *, unit: str) -> AbstractContextManager[Progress]: ...


def unreported(title: str, *, unit: str) -> AbstractContextManager[Progress]:
    return nullcontext(silent)


def target_domain(slug: str, language: str) -> Domain:
    """Return the domain, or else an unsaved one, which may have no language yet."""
    language = language and known_language(language)
    if (domain := Domain.objects.filter(slug=slug).first()) is None:
        check_slug(slug)
        return Domain(slug=slug, language=language)
    if language not in ("", domain.language):
        raise KeycoError(f"the language of {slug} is {domain.language}, not {language}")
    return domain


def sole_language(domain: Domain, stated: Collection[str]) -> str:
    if len(stated) == 1:
        return known_language(*stated)
    found = f"several ({', '.join(sorted(stated))})" if stated else "none"
    raise KeycoError(
        f"the new domain {domain.slug} needs a language, and the files state {found}: "
        "give --language"
    )


def stored(domain: Domain) -> Domain:
    return domain if domain.pk else create_domain(domain.slug, domain.language)


def mark_training_due(domain: Domain, due: bool = True) -> None:
    Domain.objects.filter(pk=domain.pk).update(
        training_due=due, import_seen_at=timezone.now() if due else None
    )


def leave_trained(domain: Domain, stages: Stages) -> None:
    """Train the domain if this import changed it, or an earlier one that was broken off did."""
    domain.refresh_from_db()
    if domain.training_due or not domain.trainings.exists():
        from indexer.services.training import train

        with stages("Training", unit="records") as progress:
            train(domain, progress)
        mark_training_due(domain, False)
