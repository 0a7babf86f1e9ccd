"""Exports, each made by a job and then downloaded from its page."""

from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from indexer.forms.transfer import RecordExportForm, VocabularyExportForm
from indexer.models import Domain, Role
from indexer.services.jobs.scheduling import start_job
from indexer.views.site.access import DomainRequest, domain_view

_FORMS: dict[str, type[Form]] = {"records": RecordExportForm, "vocabulary": VocabularyExportForm}


@domain_view(Role.MANAGER)
def export_page(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _page(request, domain, {})


@domain_view(Role.MANAGER)
@require_POST
def export_records(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _start(request, domain, "records")


@domain_view(Role.MANAGER)
@require_POST
def export_vocabulary(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _start(request, domain, "vocabulary")


def _page(request: DomainRequest, domain: Domain, sent: dict[str, Form]) -> HttpResponse:
    forms = {what: form(auto_id=f"{what}_%s") for what, form in _FORMS.items()} | sent
    return render(request, "transfer/export.html", {"domain": domain, "forms": forms})


def _start(request: DomainRequest, domain: Domain, what: str) -> HttpResponse:
    form = _FORMS[what](request.POST, auto_id=f"{what}_%s")
    if not form.is_valid():
        return _page(request, domain, {what: form})
    job = start_job("export", domain, request.user, {"what": what, **form.cleaned_data})
    return redirect("job", domain.slug, job.pk)
