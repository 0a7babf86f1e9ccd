"""Exports and deliveries, each made by a job and then downloaded."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from indexer.forms.transfer import (
    DeliveryForm,
    RecordExportForm,
    SearchExportForm,
    VocabularyExportForm,
)
from indexer.models import Domain, Role
from indexer.services.jobs.scheduling import start_job, start_job_once
from indexer.services.records.changed import undelivered
from indexer.services.transfer.deliveries import deliveries_of, read_delivery
from indexer.services.transfer.export_jobs import start_search_export
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.searches import search_action

PAGE_LENGTH = 20

_FORMS: dict[str, type[Form]] = {
    "delivery": DeliveryForm,
    "records": RecordExportForm,
    "vocabulary": VocabularyExportForm,
}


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


@domain_view(Role.MANAGER)
@search_action
def export_search(request: DomainRequest, domain: Domain, ids: list[int]) -> HttpResponse | None:
    form = SearchExportForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("Choose a format."))
        return None
    job = start_search_export(domain, request.user, form.cleaned_data, ids)
    return redirect("job", domain.slug, job.pk)


@domain_view(Role.MANAGER)
@require_POST
def deliver(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _start(request, domain, "delivery")


@domain_view(Role.MANAGER)
@require_safe
def delivery(request: DomainRequest, domain: Domain, number: int) -> HttpResponseBase:
    row = get_object_or_404(deliveries_of(domain), number=number)
    if row.erased:
        messages.warning(request, _("That file was erased, as one of its records was deleted."))
        return redirect("export", domain.slug)
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, row.filename),
        "Content-Length": str(row.size),
    }
    return StreamingHttpResponse(read_delivery(row), headers=headers)


def _page(request: DomainRequest, domain: Domain, sent: dict[str, Form]) -> HttpResponse:
    forms = {what: form(auto_id=f"{what}_%s") for what, form in _FORMS.items()} | sent
    deliveries = deliveries_of(domain)
    if last := deliveries.first():
        zipped = (last.format, last.extension) == ("tei", ".zip")
        forms["delivery"].initial = {"format": "tei.zip" if zipped else last.format}
    context = {
        "domain": domain,
        "forms": forms,
        "undelivered": undelivered(domain).count(),
        "page": Paginator(deliveries, PAGE_LENGTH).get_page(request.GET.get("page")),
    }
    return render(request, "transfer/export.html", context)


def _start(request: DomainRequest, domain: Domain, what: str) -> HttpResponse:
    form = _FORMS[what](request.POST, auto_id=f"{what}_%s")
    if not form.is_valid():
        return _page(request, domain, {what: form})
    if what == "delivery":
        job = start_job_once("deliver", domain, request.user, form.cleaned_data)
    else:
        job = start_job("export", domain, request.user, {"what": what, **form.cleaned_data})
    return redirect("job", domain.slug, job.pk)
