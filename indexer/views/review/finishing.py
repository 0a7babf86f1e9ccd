"""Leaving a record: finishing, skipping, or undoing the last review."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.models import Domain, Review, Role
from indexer.services.records.queued import is_open
from indexer.services.review import finishing, queue, undoing
from indexer.translation import translated
from indexer.views.review.redirects import draft_is_gone, go, go_to_next
from indexer.views.review.tray import check_seen, own_draft, tray
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError


@domain_view(Role.INDEXER)
@require_POST
def finish(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    own_reviews = Review.objects.standing_in(domain).filter(user=request.user)
    if draft := own_draft(request, draft_id):
        try:
            check_seen(request, draft)
            review = finishing.finish(draft)
        except finishing.StaleDraftError:
            return go(request, "stale_draft", draft_id)
        except KeycoError as refusal:
            return tray(request, draft, translated(refusal))
        record = draft.record_id
    elif review := own_reviews.filter(draft_id=draft_id).first():
        record = review.record_id
    else:
        return draft_is_gone(request)
    # Whoever comes back to the record that they have just finished is still on their way.
    review = review or own_reviews.last()
    if review and review.record_id == record and _left_the_queue(review):
        return go_to_next(request)
    messages.success(request, _("The record’s keyphrases are saved."))
    return go(request, "record", record)


def _left_the_queue(review: Review) -> bool:
    return not review.previous or review.sent_back.exists()


@domain_view(Role.INDEXER)
@require_POST
def skip(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    record = get_object_or_404(domain.records, pk=pk)
    if is_open(record):
        queue.skip(record, request.user)
    return go_to_next(request)


@domain_view(Role.INDEXER)
@require_POST
def undo(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    review = get_object_or_404(Review, record__domain=domain, undoes=None, pk=pk)
    if not undoing.may_undo(review, request.user, request.role):
        raise PermissionDenied
    try:
        undoing.undo(review, request.user)
    except KeycoError as refusal:
        messages.error(request, translated(refusal))
        return go(request, "record", review.record_id)
    messages.info(request, _("The review is undone. Its choices are here as a draft."))
    return go(request, "review", review.record_id)
