"""Suggestions for a pasted text, which becomes a record only if it is kept."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.records import PasteForm
from indexer.models import Domain, Role
from indexer.services.records.writing import add_record
from indexer.services.review.assigning import keep_for
from indexer.services.review.reasons import explain
from indexer.services.suggestions.model_slots import ModelNotReady
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError
from keyco.methods import DEFAULT_METHOD


@domain_view(Role.TRAINEE)
@require_safe
def paste(request: DomainRequest, domain: Domain) -> HttpResponse:
    return render(request, "review/paste.html", {"form": PasteForm()})


@domain_view(Role.TRAINEE)
@require_POST
def preview(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = PasteForm(request.POST)
    lists = []
    if record := form.record():
        try:
            explanation = explain(domain, record, DEFAULT_METHOD)
        except ModelNotReady:
            return render(request, "review/paste.html#preview", {"preparing": True})
        lists.append((_("Assigned from the vocabulary"), explanation.assigned))
        if not domain.is_closed:
            lists.append((_("Extracted from the text"), explanation.extracted))
    refusals = [error for errors in form.errors.values() for error in errors]
    return render(request, "review/paste.html#preview", {"lists": lists, "refusals": refusals})


@domain_view(Role.TRAINEE)
@require_POST
def keep(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = PasteForm(request.POST)
    if record := form.record():
        try:
            row = add_record(domain, record)
            if request.role == Role.TRAINEE:
                # Or an automatic run would index it, and deliver it without any approval.
                keep_for(row, request.user)
            return redirect("review", domain.slug, row.pk)
        except KeycoError as refusal:
            form.add_error("identifier", translated(refusal))
    return render(request, "review/paste.html", {"form": form})
