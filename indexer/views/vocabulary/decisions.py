"""The history of managers' decisions, and their conflicts with a thesaurus."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.models import Domain, Role
from indexer.services.vocabulary import conflicts, decisions
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.numbers import number
from indexer.views.vocabulary.actions import back, reported

PAGE_SIZE = 50


@domain_view(Role.MANAGER)
def history(request: DomainRequest, domain: Domain) -> HttpResponse:
    page = Paginator(decisions.history(domain), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(each, decisions.sentence_for(each)) for each in page]
    context = {"domain": domain, "page": page, "decisions": rows}
    return render(request, "vocabulary/decisions.html", context)


@domain_view(Role.MANAGER)
@require_POST
def withdraw(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    decision = get_object_or_404(domain.decisions, pk=pk)
    with reported(request, _("The decision is withdrawn.")):
        decisions.withdraw(decision, by=request.user.username)
    return back(request, decision.keyphrase)


@domain_view(Role.MANAGER)
def open_conflicts(request: DomainRequest, domain: Domain) -> HttpResponse:
    page = Paginator(conflicts.conflicts_of(domain), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"domain": domain, "page": page, "conflicts": conflicts.described(domain, page)}
    return render(request, "vocabulary/conflicts.html", context)


@domain_view(Role.MANAGER)
@require_POST
def confirm(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _settle(request, pk, conflicts.confirm, _("The decision stands."))


@domain_view(Role.MANAGER)
@require_POST
def reverse_merge(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _settle(request, pk, conflicts.reverse_merge, _("The merge now goes the other way."))


def _settle(request: DomainRequest, pk: int, way: Callable[..., None], done: str) -> HttpResponse:
    decision = get_object_or_404(request.domain.decisions, pk=pk)
    if conflict := decision.conflicts.filter(pk=number(request.POST.get("conflict", ""))).first():
        with reported(request, done):
            way(conflict, by=request.user.username)
    else:
        messages.info(request, _("This conflict is settled already."))
    return back(request, decision.keyphrase)
