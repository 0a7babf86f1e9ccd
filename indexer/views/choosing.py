"""What the review page sends while an indexer works: each verdict, and the words typed."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from indexer.models import Domain, Draft, Role
from indexer.services import drafts, suggesting
from indexer.services.choices import Choice, accepted, choice_key, verdicts
from indexer.services.completion import complete
from indexer.services.reasons import key_of
from indexer.views.access import DomainRequest, domain_view
from keyco.errors import KeycoError
from keyco.keyphrases import MAX_LABEL_LENGTH
from keyco.suggestions import Suggestion

COMPANIONS = 6


class ChoiceForm(forms.Form):
    label = forms.CharField(required=False)
    keyphrase = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    verdict = forms.ChoiceField(required=False, choices=[("accepted", ""), ("rejected", "")])
    replaces = forms.SlugField(required=False, max_length=32)


def go(request: DomainRequest, name: str, *arguments: object) -> HttpResponse:
    """Lead the whole window to a page of the domain, whether htmx or a form asked."""
    response = redirect(name, request.domain.slug, *arguments)
    if request.headers.get("HX-Request"):
        return HttpResponseClientRedirect(response["Location"])
    return response


def own_draft(request: DomainRequest, draft_id: UUID) -> Draft | None:
    found = Draft.objects.filter(pk=draft_id, user=request.user, record__domain=request.domain)
    draft = found.select_related("record").defer("record__folded").first()
    if draft:
        draft.user, draft.record.domain = request.user, request.domain
    return draft


def draft_is_gone(request: DomainRequest) -> HttpResponse:
    messages.warning(
        request, _("That page was out of date: its review was finished or reopened in another tab.")
    )
    return go(request, "queue")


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


def tray(request: DomainRequest, draft: Draft, refusal: str = "") -> HttpResponse:
    return render(request, "workbench/tray.html", tray_context(draft) | {"refusal": refusal})


def tray_context(draft: Draft) -> dict[str, object]:
    """Return the part of the page that follows the choices."""
    choices = drafts.choices_of(draft)
    return {
        "draft": draft,
        "chosen": accepted(choices),
        "verdicts": verdicts(choices),
        "companions": _companions(draft, choices),
    }


def _companions(draft: Draft, choices: list[Choice]) -> list[Suggestion]:
    """Return what goes with the choices, other than what is decided or listed already."""
    ids = [choice.keyphrase for choice in accepted(choices) if choice.keyphrase is not None]
    if not ids:
        return []
    seen = {*verdicts(choices), *(choice_key(e["label"], e["keyphrase"]) for e in draft.shown)}
    found = suggesting.companions(
        draft.record.domain, ids, limit=COMPANIONS + len(seen), leave_out=draft.record.identifier
    )
    return [each for each in found if key_of(each) not in seen][:COMPANIONS]


@domain_view(Role.INDEXER)
@require_safe
def autocomplete(request: DomainRequest, domain: Domain) -> HttpResponse:
    typed = request.GET.get("q", "")
    completion = complete(domain, typed[:MAX_LABEL_LENGTH])
    return render(request, "workbench/offers.html", {"completion": completion, "typed": typed})
