"""What the review page sends while an indexer works: verdicts, words, and look-ups."""

from uuid import UUID

from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.review import ChoiceForm
from indexer.models import Domain, Draft, Role
from indexer.services.review import drafts
from indexer.services.review.choices import Choice
from indexer.services.review.completion import complete
from indexer.services.review.relatives import relative_lists
from indexer.services.vocabulary.choosing import is_offered
from indexer.translation import translated
from indexer.views.review.redirects import draft_is_gone
from indexer.views.review.tray import check_seen, own_draft, tray
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.numbers import number
from keyco.errors import KeycoError
from keyco.keyphrases import MAX_LABEL_LENGTH


@domain_view(Role.TRAINEE)
@require_POST
def choose(request: DomainRequest, domain: Domain, draft_id: UUID) -> HttpResponse:
    form = ChoiceForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    if (draft := own_draft(request, draft_id)) is None:
        return draft_is_gone(request)
    as_typed = form.cleaned_data.pop("as_typed")
    try:
        saved = drafts.choose(draft, Choice(**form.cleaned_data), as_typed=as_typed)
        check_seen(request, draft, saved.keys)
    except Draft.DoesNotExist:
        return draft_is_gone(request)
    except KeycoError as refusal:
        return tray(request, draft, translated(refusal))
    return tray(request, draft)


@domain_view(Role.TRAINEE)
@require_safe
def autocomplete(request: DomainRequest, domain: Domain) -> HttpResponse:
    typed = request.GET.get("q", "")
    record = domain.records.filter(pk=number(request.GET.get("record", ""))).first()
    completion = complete(domain, typed[:MAX_LABEL_LENGTH], record)
    return render(request, "review/offers.html", {"completion": completion, "typed": typed})


@domain_view(Role.TRAINEE)
@require_safe
def relatives(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = ChoiceForm(request.GET)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    rows = domain.keyphrases.select_related("redirect")
    row = rows.filter(pk=form.cleaned_data["keyphrase"]).first()
    row = row and (row.redirect or row)
    label = str(row) if row else form.cleaned_data["label"][:MAX_LABEL_LENGTH]
    context = {
        "label": label,
        "keyphrase": row,
        "offered": row and is_offered(domain, row),
        "lists": relative_lists(domain, label, row),
    }
    return render(request, "review/relatives.html", context)
