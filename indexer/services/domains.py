"""Creating, finding and deleting domains."""

from django.core.validators import slug_re
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from indexer.models import Domain
from indexer.services.bulk import batches
from indexer.services.locking import Turns
from keyco.errors import KeycoError
from keyco.text.languages import LANGUAGES, language_code

MAX_SLUG_LENGTH = 64


def find_domain(slug: str) -> Domain:
    if domain := Domain.objects.filter(slug=slug).first():
        return domain
    slugs = ", ".join(Domain.objects.order_by("slug").values_list("slug", flat=True))
    choices = f"the domains are: {slugs}" if slugs else "import_records creates the first one"
    raise KeycoError(f"there is no domain {slug!r}; {choices}")


def known_language(name: str) -> str:
    """Return the code of a language that keyco can work in."""
    if code := language_code(name):
        return code
    raise KeycoError(f"keyco has no stemmer for {name!r}; it has: {', '.join(LANGUAGES)}")


def check_slug(slug: str) -> None:
    if not slug_re.match(slug) or len(slug) > MAX_SLUG_LENGTH:
        raise KeycoError(
            f"{slug!r} cannot name a domain: use up to {MAX_SLUG_LENGTH} unaccented letters, "
            "digits, hyphens and underscores"
        )


def create_domain(slug: str, language: str, name: str = "") -> Domain:
    check_slug(slug)
    try:
        with transaction.atomic():
            return Domain.objects.create(
                slug=slug, language=known_language(language), name=name or slug
            )
    except IntegrityError:
        raise KeycoError(_("The domain “%(slug)s” exists already.") % {"slug": slug}) from None


def delete_domain(domain: Domain) -> None:
    """Delete a domain and all that it holds, in steps that leave other domains their turn."""
    # It loads NumPy, which the commands that only look up a domain need not wait for.
    from indexer.services.live_models import forget_model

    turns = Turns(domain)
    with turns.take():
        # Nobody is to work in what is left, should this be broken off.
        domain.memberships.all().delete()
    for job in domain.jobs.only("pk"):
        with turns.take():
            job.delete()
    for rows in (domain.records, domain.keyphrases):
        for batch in batches(list(rows.values_list("pk", flat=True)), 500):
            with turns.take():
                rows.filter(pk__in=batch).only("pk", "domain").delete()
    forget_model(domain)
    with turns.take():
        domain.delete()
