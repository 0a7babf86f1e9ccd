"""The domain that an import goes into, which is stored only once the files have been read."""

from collections.abc import Collection

from indexer.models import Domain
from indexer.services.domains import check_slug, known_language
from keyco.errors import KeycoError
from keyco.messages import Message


def target_domain(slug: str, language: str) -> Domain:
    """Return the domain, or else an unsaved one, which may have no language yet."""
    language = language and known_language(language)
    if (domain := Domain.objects.filter(slug=slug).first()) is None:
        check_slug(slug)
        return Domain(slug=slug, language=language)
    if language not in ("", domain.language):
        raise KeycoError(
            Message(
                "the language of {slug} is {own}, not {language}",
                slug=slug,
                own=domain.language,
                language=language,
            )
        )
    return domain


def sole_language(domain: Domain, stated: Collection[str]) -> str:
    if len(stated) == 1:
        return known_language(*stated)
    found = (
        Message("several ({languages})", languages=sorted(stated)) if stated else Message("none")
    )
    raise KeycoError(
        Message(
            "the new domain {slug} needs a language, and the files state {found}: give --language",
            slug=domain.slug,
            found=found,
        )
    )


def stored(domain: Domain) -> Domain:
    """Store a new domain. If another import has created it meanwhile, this one joins it."""
    if domain.pk:
        return domain
    defaults = {"language": domain.language, "name": domain.slug}
    Domain.objects.get_or_create(slug=domain.slug, defaults=defaults)
    return target_domain(domain.slug, domain.language)
