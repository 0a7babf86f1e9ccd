"""The two lists of what records probably lack, and deciding on a line."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Job, OmissionList, Role
from indexer.services.upkeep import deciding, editions
from indexer.services.upkeep.lines import decided, lines_of, lines_to_decide
from indexer.services.upkeep.starting import search_for_omissions, searches
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.numbers import number
from keyco.errors import KeycoError

PAGE_SIZE = 15
CONCEPTS_NAMED = 30


@domain_view(Role.INDEXER)
@require_safe
@never_cache
def omissions(request: DomainRequest, domain: Domain) -> HttpResponse:
    context = _listed(request, domain, OmissionList.ANY_KEYPHRASE)
    return render(request, "upkeep/omissions.html", context)


@domain_view(Role.INDEXER)
@require_safe
@never_cache
def new_concepts(request: DomainRequest, domain: Domain) -> HttpResponse:
    waiting = editions.new_concepts(domain)
    context = _listed(request, domain, OmissionList.NEW_CONCEPTS)
    context |= {"waiting": waiting.count(), "named": waiting.order_by("pk")[:CONCEPTS_NAMED]}
    return render(request, "upkeep/new_concepts.html", context)


def _listed(request: DomainRequest, domain: Domain, which: OmissionList) -> dict[str, object]:
    rows, jobs = domain.omissions.filter(list=which), searches(domain, which).defer("params")
    context: dict[str, object] = {
        "domain": domain,
        "running": jobs.filter(status__in=Job.UNFINISHED, cancel_requested=False).first(),
        "latest": jobs.filter(status=Job.Status.DONE).first(),
    }
    if keyphrase := domain.keyphrases.filter(pk=number(request.GET.get("keyphrase", ""))).first():
        rows, context["keyphrase"] = rows.filter(keyphrase=keyphrase), keyphrase
    if "decided" in request.GET:
        ids = decided(rows).values_list("pk", flat=True)
        page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
        return context | {"decided": True, "page": page, "lines": lines_of(domain, list(page))}
    lines = lines_to_decide(domain, rows, number(request.GET.get("after", "")), PAGE_SIZE + 1)
    after = lines[PAGE_SIZE - 1].row.pk if len(lines) > PAGE_SIZE else None
    return context | {"lines": lines[:PAGE_SIZE], "after": after}


@domain_view(Role.MANAGER)
@require_POST
def search(request: DomainRequest, domain: Domain) -> HttpResponse:
    return redirect("job", domain.slug, search_for_omissions(domain, request.user).pk)


@domain_view(Role.INDEXER)
@require_POST
def add(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _after(request, pk, lambda: deciding.add(domain, pk, request.user))


@domain_view(Role.INDEXER)
@require_POST
def dismiss(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _after(request, pk, lambda: deciding.dismiss(domain, pk, request.user))


@domain_view(Role.INDEXER)
@require_POST
def take_back(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    seen = request.POST.get("state", "")
    return _after(
        request, pk, lambda: deciding.take_back(domain, pk, request.user, request.role, seen)
    )


def _after(request: DomainRequest, pk: int, action: Callable[[], None]) -> HttpResponse:
    """Act on a line, and answer with the line as it is now."""
    domain, error, in_place = request.domain, "", "HX-Request" in request.headers
    row = domain.omissions.filter(pk=pk).first()
    if not (row or in_place):
        raise Http404
    try:
        action()
    except KeycoError as refusal:
        error = translated(refusal)
    if in_place:
        lines = lines_of(domain, [pk]) if row else []
        context = {"domain": domain, "line": next(iter(lines), None), "pk": pk, "error": error}
        return render(request, "upkeep/line.html", context)
    if error:
        messages.error(request, error)
    page = "new_concepts" if row and row.list == OmissionList.NEW_CONCEPTS else "upkeep"
    return redirect(page, domain.slug)
