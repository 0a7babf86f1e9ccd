"""Leaving a record: finishing, skipping, undoing, and settling a stale edit."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Record, Review, Role
from indexer.services import drafts, queue, reviews
from indexer.services.choices import accepted
from indexer.views.access import DomainRequest, domain_view
from indexer.views.choosing import draft_is_gone, go, own_draft, tray
from indexer.views.queue import go_to_next
from keyco.errors import KeycoError


class RebaseForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    merge = forms.BooleanField(required=False)


@domain_view(Role.INDEXER)
@require_POST
def finish(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    if draft := own_draft(request, draft_id):
        try:
            review = reviews.finish(draft)
        except reviews.StaleDraftError:
            return go(request, "conflict", draft_id)
        except KeycoError as refusal:
            return tray(request, draft, str(refusal))
    elif done := reviews.standing(domain).filter(draft_id=draft_id, user=request.user).first():
        review = done
    else:
        return draft_is_gone(request)
    if review.previous:
        messages.success(request, _("The record’s keyphrases are saved."))
        return go(request, "record", review.record_id)
    return go_to_next(request)


@domain_view(Role.INDEXER)
@require_POST
def skip(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    record = get_object_or_404(domain.records, pk=pk)
    if record.status == Record.Status.PENDING:
        queue.skip(record, request.user)
    return go_to_next(request)


@domain_view(Role.INDEXER)
@require_POST
def undo(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    review = get_object_or_404(Review, record__domain=domain, undoes=None, pk=pk)
    if not may_undo(request, review):
        raise PermissionDenied
    try:
        reviews.undo(review, request.user)
    except KeycoError as refusal:
        messages.error(request, str(refusal))
        return go(request, "record", review.record_id)
    messages.info(request, _("The review is undone. Its choices are here as a draft."))
    return go(request, "review", review.record_id)


def may_undo(request: DomainRequest, review: Review) -> bool:
    return review.user_id == request.user.pk or request.role == Role.MANAGER


@never_cache
@domain_view(Role.INDEXER)
@require_safe
def conflict(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    if not draft.stale:
        return go(request, "review", draft.record_id)
    mine, theirs = accepted(drafts.choices_of(draft)), drafts.current_choices(draft.record)
    review = reviews.standing(domain).filter(record=draft.record).last()
    context = {
        "draft": draft,
        "record": draft.record,
        "mine": mine,
        "theirs": theirs,
        "shared": {choice.key for choice in mine} & {choice.key for choice in theirs},
        "review": review if review and reviews.can_undo(review) else None,
    }
    return render(request, "workbench/conflict.html", context)


@domain_view(Role.INDEXER)
@require_POST
def rebase(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    form = RebaseForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    drafts.rebase(draft, form.cleaned_data["version"], merge=form.cleaned_data["merge"])
    return go(request, "review", draft.record_id)


@domain_view(Role.INDEXER)
@require_POST
def discard(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    draft.delete()
    return go(request, "record", draft.record_id)
