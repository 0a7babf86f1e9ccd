"""Creating, finding and deleting domains."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.validators import slug_re
from django.db import IntegrityError, transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from indexer.models import (
    Domain,
    RecordStatus,
    Role,
    StoredRecord,
    StoredSuggestions,
    TraineeReview,
)
from indexer.services.accounts.access import domains_of
from indexer.services.db.bulk import batches
from indexer.services.db.cache_files import remove_stale_cache_files
from indexer.services.db.locking import ShortTransactions
from indexer.services.db.vacuuming import vacuum_after_commit
from indexer.services.records.queued import queue_length_of_each
from indexer.services.vocabulary.indexing import set_uses
from keyco.errors import KeycoError
from keyco.scratch import remove_abandoned_folders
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
    """Refuse a new domain's short name if it is malformed, or another's in other capitals."""
    if not slug_re.match(slug) or len(slug) > MAX_SLUG_LENGTH:
        raise KeycoError(
            f"{slug!r} cannot name a domain: use up to {MAX_SLUG_LENGTH} unaccented letters, "
            "digits, hyphens and underscores"
        )
    if other := Domain.objects.filter(slug__iexact=slug).exclude(slug=slug).first():
        raise _exists(other.slug)


def _exists(slug: str) -> KeycoError:
    return KeycoError(_("The domain “%(slug)s” exists already.") % {"slug": slug})


def create_domain(slug: str, language: str, name: str = "") -> Domain:
    check_slug(slug)
    try:
        with transaction.atomic():
            return Domain.objects.create(
                slug=slug, language=known_language(language), name=name or slug
            )
    except IntegrityError:
        raise _exists(slug) from None


@transaction.atomic
def save_settings(domain: Domain, changed: Collection[str]) -> None:
    domain.save(update_fields=changed)
    if {"closed", "thesauri_only"}.intersection(changed):
        # The queue would go on showing suggestions that may no longer be made.
        StoredSuggestions.objects.filter(record__domain=domain).delete()
        domain.records.exclude(expected_f1=None).update(expected_f1=None)


def delete_domain(domain: Domain) -> None:
    """Delete a domain and all that it holds, in steps that leave other domains their turn."""
    transactions = ShortTransactions(domain)
    with transactions.begin():
        # Nobody is to work in what is left, should this be broken off.
        domain.memberships.all().delete()
    for job in domain.jobs.only("pk"):
        with transactions.begin():
            job.delete()
    for rows in (domain.records, domain.keyphrases):
        for batch in batches(list(rows.values_list("pk", flat=True)), 500):
            with transactions.begin():
                if rows.model is StoredRecord:
                    set_uses(dict.fromkeys(batch, ()))
                rows.filter(pk__in=batch).only("pk", "domain").delete()
    with transactions.begin():
        Domain.objects.filter(pk=domain.pk).delete()
        vacuum_after_commit()
    remove_leftovers()


def remove_leftovers() -> None:
    """Remove what this process and this machine still hold of deleted domains and records."""
    # It loads NumPy, which the commands that only look up a domain need not wait for.
    from indexer.services.suggestions.live_models import forget_deleted_domains

    forget_deleted_domains()
    remove_stale_cache_files()
    remove_abandoned_folders()


def overview(user: User) -> QuerySet[Domain]:
    """Return the user's domains, with their counts. A trainee's `waiting` reviews are their own."""
    waiting = TraineeReview.objects.waiting()
    if not user.is_superuser:
        approver_in = user.memberships.exclude(role=Role.TRAINEE).values("domain")
        waiting = waiting.filter(Q(user=user) | Q(domain__in=approver_in))
    return domains_of(user).annotate(
        queued=queue_length_of_each(),
        waiting=_count(waiting),
        indexed=_count(StoredRecord.objects.indexed()),
        automatic=_count(StoredRecord.objects.filter(status=RecordStatus.AUTOMATIC)),
    )


def _count(rows: QuerySet[StoredRecord] | QuerySet[TraineeReview]) -> Coalesce:
    own = rows.filter(domain=OuterRef("pk")).values("domain")
    return Coalesce(Subquery(own.annotate(count=Count("*")).values("count")), 0)
