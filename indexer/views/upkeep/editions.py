"""Queueing the records of deprecated keyphrases, and searching for those of new concepts."""

from collections.abc import Iterable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Role, StoredKeyphrase
from indexer.services.upkeep import editions
from indexer.services.upkeep.starting import search_for_concepts
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError

PAGE_SIZE = 25


@domain_view(Role.INDEXER)
@require_safe
def deprecated(request: DomainRequest, domain: Domain) -> HttpResponse:
    counted = editions.by_use(editions.deprecated_in_use(domain))
    page = Paginator(counted, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"domain": domain, "page": page, "rows": editions.with_successors(list(page))}
    return render(request, "upkeep/deprecated.html", context)


@domain_view(Role.MANAGER)
@require_POST
def queue_all(request: DomainRequest, domain: Domain) -> HttpResponse:
    _queue(request, editions.deprecated_in_use(domain))
    return redirect("deprecated", domain.slug)


@domain_view(Role.MANAGER)
@require_POST
def queue_one(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    get_object_or_404(domain.keyphrases, pk=pk)
    _queue(request, editions.deprecated_in_use(domain).filter(pk=pk))
    if request.POST.get("from") == "deprecated":
        return redirect("deprecated", domain.slug)
    return redirect("keyphrase", domain.slug, pk)


def _queue(request: DomainRequest, keyphrases: QuerySet[StoredKeyphrase]) -> None:
    if count := editions.queue_records_of(request.domain, keyphrases, request.user.get_username()):
        text = ngettext(
            "%(count)d record with a deprecated keyphrase is in the queue.",
            "%(count)d records with a deprecated keyphrase are in the queue.",
            count,
        )
        messages.success(request, text % {"count": count})
    else:
        messages.warning(
            request, _("Nothing was queued: the list has changed since you opened it.")
        )


@domain_view(Role.MANAGER)
@require_POST
def search_for_new(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _search(request, editions.new_concepts(domain).values_list("pk", flat=True))


@domain_view(Role.MANAGER)
@require_POST
def search_for_one(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    """Search for a keyphrase, or for the successors of one that is deprecated."""
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    return _search(request, editions.successor_ids(keyphrase) or [pk])


def _search(request: DomainRequest, concepts: Iterable[int]) -> HttpResponse:
    try:
        job = search_for_concepts(request.domain, request.user, concepts)
    except KeycoError as error:
        messages.error(request, translated(error))
        return redirect("new_concepts", request.domain.slug)
    return redirect("job", request.domain.slug, job.pk)
