"""Where an indexer is led after an action."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from indexer.services.records.queued import queue_length
from indexer.services.review.approving import hand_out_approval
from indexer.services.review.queue import Order, hand_out
from indexer.views.site.access import DomainRequest


def go(request: DomainRequest, name: str, *arguments: object) -> HttpResponse:
    """Lead the whole window to a page of the domain, whether htmx or a form asked."""
    response = redirect(name, request.domain.slug, *arguments)
    if request.headers.get("HX-Request"):
        return HttpResponseClientRedirect(response["Location"])
    return response


def draft_is_gone(request: DomainRequest) -> HttpResponse:
    messages.warning(
        request, _("That page was out of date: its review was finished or reopened in another tab.")
    )
    return go(request, "queue")


def go_to_next(request: DomainRequest, *, skipped_too: bool = False) -> HttpResponse:
    if record := hand_out(
        request.domain, request.user, queue_order(request), skipped_too=skipped_too
    ):
        return go(request, "review", record)
    if queue_length(request.domain):
        messages.info(request, _("The remaining records are skipped, or with other indexers."))
    return go(request, "queue")


def go_to_next_approval(request: DomainRequest, *, skipped_too: bool = False) -> HttpResponse:
    if record := hand_out_approval(request.domain, request.user, skipped_too=skipped_too):
        return go(request, "review", record)
    if request.domain.trainee_reviews.filter(approval=None).exists():
        text = _("The remaining reviews are skipped, with other indexers, or your own.")
        messages.info(request, text)
    return go(request, "approvals")


def queue_order(request: DomainRequest) -> Order:
    return Order(request.session.get("queue_order", Order.ARRIVAL))
