"""The list of possible merges, and a manager's answers to it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.models import Domain, Role
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.merge_offers import mergeable, offers_for
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.numbers import number
from indexer.views.vocabulary.actions import chosen
from keyco.errors import KeycoError

PAGE_SIZE = 30


@domain_view(Role.MANAGER)
def offers(request: DomainRequest, domain: Domain) -> HttpResponse:
    offered = mergeable(domain).values_list("pk", flat=True)
    page = Paginator(offered, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"domain": domain, "page": page, "offers": offers_for(domain, page)}
    return render(request, "vocabulary/offers.html", context)


@domain_view(Role.MANAGER)
def link(request: DomainRequest, domain: Domain) -> HttpResponse:
    context = {"domain": domain, "count": mergeable(domain).count()}
    return render(request, "vocabulary/offers_link.html", context)


@domain_view(Role.MANAGER)
@require_POST
def decide(request: DomainRequest, domain: Domain) -> HttpResponse:
    """Take the form's answers: by a keyphrase's id, another's id or `apart`."""
    answers = {number(name): request.POST.get(name, "") for name in request.POST}
    refusals = []
    for keyphrase in domain.keyphrases.filter(pk__in=answers).order_by("pk"):
        try:
            if (answer := answers[keyphrase.pk]) == "apart":
                curating.keep_apart(keyphrase, by=request.user.username)
            elif answer:
                curating.merge(keyphrase, chosen(domain, answer), by=request.user.username)
        except KeycoError as error:
            refusals.append(translated(error))
    if refusals:
        messages.error(request, " ".join([*refusals, _("Your other decisions are applied.")]))
    else:
        messages.success(request, _("Your decisions are applied."))
    return redirect("merge_offers", domain.slug)
