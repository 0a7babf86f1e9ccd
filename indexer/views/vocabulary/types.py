"""Giving keyphrases their types."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.models import KEYPHRASE_TYPES, Domain, Role
from indexer.services.vocabulary import types
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.numbers import number
from indexer.views.vocabulary.actions import back, reported

PAGE_SIZE = 100


@domain_view(Role.MANAGER)
@require_POST
def set_type(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase, form = get_object_or_404(domain.keyphrases, pk=pk), request.POST
    with reported(request, _("The type is set.")):
        types.set_type(
            keyphrase, form.get("type", ""), branch="branch" in form, by=request.user.username
        )
    return back(request, keyphrase)


@domain_view(Role.MANAGER)
def collections(request: DomainRequest, domain: Domain) -> HttpResponse:
    page = Paginator(types.collections_of(domain), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"domain": domain, "page": page, "types": KEYPHRASE_TYPES}
    return render(request, "vocabulary/collections.html", context)


@domain_view(Role.MANAGER)
@require_POST
def set_collection_type(request: DomainRequest, domain: Domain) -> HttpResponse:
    key, type = (request.POST.get(name, "").replace("\0", "") for name in ("collection", "type"))
    with reported(request, _("The type is set.")):
        types.set_collection_type(domain, key, type, by=request.user.username)
    page = number(request.POST.get("page", "")) or 1
    return redirect(reverse("collections", args=[domain.slug], query={"page": page}))
