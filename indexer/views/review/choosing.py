"""What the review page sends while an indexer works: each verdict, and the words typed."""

from uuid import UUID

from django import forms
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Draft, Role
from indexer.services.review import drafts
from indexer.services.review.choices import Choice
from indexer.services.review.completion import complete
from indexer.views.review.redirects import draft_is_gone
from indexer.views.review.tray import own_draft, tray
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError
from keyco.keyphrases import MAX_LABEL_LENGTH


class ChoiceForm(forms.Form):
    label = forms.CharField(required=False)
    keyphrase = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    verdict = forms.ChoiceField(required=False, choices=[("accepted", ""), ("rejected", "")])
    replaces = forms.SlugField(required=False, max_length=32)


@domain_view(Role.INDEXER)
@require_POST
def choose(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    form = ChoiceForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    try:
        drafts.choose(draft, Choice(**form.cleaned_data))
    except Draft.DoesNotExist:
        return draft_is_gone(request)
    except KeycoError as refusal:
        return tray(request, draft, str(refusal))
    return tray(request, draft)


@domain_view(Role.INDEXER)
@require_safe
def autocomplete(request: DomainRequest, domain: Domain) -> HttpResponse:
    typed = request.GET.get("q", "")
    completion = complete(domain, typed[:MAX_LABEL_LENGTH])
    return render(request, "review/offers.html", {"completion": completion, "typed": typed})
