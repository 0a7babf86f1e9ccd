"""Leaving a record: finishing, skipping, referring, or undoing the last review."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.forms.review import ReferralForm, first_error
from indexer.models import Domain, RecordStatus, Review, Role, StoredRecord, TraineeReview
from indexer.services.accounts.access import members_of
from indexer.services.records.queued import is_open, waiting_review
from indexer.services.review import finishing, queue, referring, trainees, undoing
from indexer.services.review.choices import StaleDraftError
from indexer.services.review.sending_back import reasons_for
from indexer.translation import translated
from indexer.views.review.redirects import draft_is_gone, go, go_to_next, go_to_next_approval
from indexer.views.review.tray import check_seen, own_draft, tray
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError


@domain_view(Role.TRAINEE)
@require_POST
def finish(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    own_reviews = Review.objects.standing_in(domain).filter(user=request.user)
    if draft := own_draft(request, draft_id):
        try:
            check_seen(request, draft)
            if trainees.needs_approval(waiting_review(draft.record), request.user, request.role):
                return _after_submitting(request, draft.record, trainees.submit(draft))
            review = finishing.finish(draft, approving=True)
        except StaleDraftError:
            return go(request, "stale_draft", draft_id)
        except KeycoError as refusal:
            return tray(request, draft, translated(refusal))
        record = draft.record_id
    elif review := own_reviews.filter(draft_id=draft_id).first():
        record = review.record_id
    elif sent := domain.trainee_reviews.filter(user=request.user, draft_id=draft_id).first():
        return _after_submitting(request, sent.record, sent)
    else:
        return draft_is_gone(request)
    # Finishing one's last record again, unchanged, leads where finishing it did.
    review = review or own_reviews.last()
    if review and review.record_id == record:
        if review.approved.exists():
            return go_to_next_approval(request)
        if not review.previous or review.sent_back.exists():
            return go_to_next(request)
    messages.success(request, _("The record’s keyphrases are saved."))
    return go(request, "record", record)


def _after_submitting(
    request: DomainRequest, record: StoredRecord, sent: TraineeReview | None
) -> HttpResponse:
    if sent is None:
        messages.info(request, _("You changed nothing, so there is nothing to approve."))
    elif record.status == RecordStatus.PENDING or reasons_for(record):
        return go_to_next(request)
    return go(request, "record", record.pk)


@domain_view(Role.TRAINEE)
@require_POST
def skip(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    record = get_object_or_404(domain.records, pk=pk)
    if is_open(record):
        queue.skip(record, request.user)
    return go_to_next_approval(request) if _is_approving(request, record) else go_to_next(request)


@domain_view(Role.TRAINEE)
@require_POST
def refer(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    form = ReferralForm(request.POST, members_of(domain).exclude(pk=request.user.pk))
    if not form.is_valid():
        return tray(request, draft, first_error(form))
    colleague, approving = form.cleaned_data["member"], _is_approving(request, draft.record)
    try:
        referring.refer(draft, colleague, form.cleaned_data["note"])
    except StaleDraftError:
        return go(request, "stale_draft", draft_id)
    except KeycoError as refusal:
        return tray(request, draft, translated(refusal))
    text = _("%(id)s is referred to %(name)s.")
    messages.success(request, text % {"id": draft.record.identifier, "name": colleague})
    return go_to_next_approval(request) if approving else go_to_next(request)


def _is_approving(request: DomainRequest, record: StoredRecord) -> bool:
    waiting = waiting_review(record)
    return bool(waiting and trainees.may_approve(waiting, request.user, request.role))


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
