"""Trainees' reviews: those that wait, and what their approvers changed."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Role
from indexer.services.review import trainees
from indexer.translation import translated
from indexer.views.review.queue import PAGE_LENGTH
from indexer.views.review.redirects import go, go_to_next_approval
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError


@domain_view(Role.TRAINEE)
@require_safe
def approvals(request: DomainRequest, domain: Domain) -> HttpResponse:
    reviews = trainees.trainee_reviews(domain, request.user, request.role)
    reviews = reviews.select_related("record").defer("record__folded", "shown")
    if approved := "approved" in request.GET:
        reviews = reviews.filter(approval__isnull=False).order_by("-approval")
        reviews = reviews.prefetch_related("approval")
    else:
        reviews = reviews.filter(approval=None).order_by("id")
    page = Paginator(reviews, PAGE_LENGTH).get_page(request.GET.get("page"))
    return render(request, "review/approvals.html", {"page": page, "approved": approved})


@domain_view(Role.INDEXER)
@require_POST
def start_approving(request: DomainRequest, domain: Domain) -> HttpResponse:
    return go_to_next_approval(request, skipped_too=True)


@domain_view(Role.TRAINEE)
@require_POST
def take_back(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    """The address names the record: it outlasts the review, which a second click finds gone."""
    record = get_object_or_404(domain.records.only("domain"), pk=pk)
    if review := record.trainee_reviews.filter(user=request.user).order_by("id").last():
        try:
            trainees.take_back(review, request.user)
        except KeycoError as refusal:
            if not record.drafts.filter(user=request.user, edited=True).exists():
                messages.error(request, translated(refusal))
                return go(request, "record", pk)
        else:
            messages.info(request, _("Your review is taken back. Its choices are here as a draft."))
    return go(request, "review", pk)
