"""Settling a draft whose record has changed since it was opened."""

from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.review import RebaseForm
from indexer.models import Domain, Review, Role
from indexer.services.records.queued import waiting_review
from indexer.services.review import drafts, trainees, undoing
from indexer.services.review.choices import accepted, choices_of
from indexer.views.review.redirects import draft_is_gone, go
from indexer.views.review.tray import own_draft
from indexer.views.site.access import DomainRequest, domain_view


@never_cache
@domain_view(Role.TRAINEE)
@require_safe
def compare(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    if not draft.stale:
        return go(request, "review", draft.record_id)
    mine = accepted(choices_of(draft))
    theirs = accepted(trainees.starting_choices(draft.record, request.user))
    waiting = waiting_review(draft.record)
    review = Review.objects.latest_of(draft.record)
    context = {
        "draft": draft,
        "record": draft.record,
        "waiting": waiting,
        "mine": mine,
        "theirs": theirs,
        "shared": {choice.key for choice in mine} & {choice.key for choice in theirs},
        "review": review if review and undoing.can_undo(review) else None,
    }
    return render(request, "review/stale_draft.html", context)


@domain_view(Role.TRAINEE)
@require_POST
def rebase(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    form = RebaseForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    drafts.rebase(draft, form.cleaned_data["version"], merge=form.cleaned_data["merge"])
    return go(request, "review", draft.record_id)


@domain_view(Role.TRAINEE)
@require_POST
def discard(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    draft.delete()
    return go(request, "record", draft.record_id)
