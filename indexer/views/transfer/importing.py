"""Importing in the browser: upload, preview, confirm. The job's page shows the last two."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.forms.transfer import OPTIONS_FORMS, UploadForm
from indexer.models import Domain, Job, Role
from indexer.services.jobs.scheduling import jobs_of, latest_on_upload, start_job, start_job_from
from indexer.services.transfer.importing.history import imports_of
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError
from keyco.formats import RECORD_FORMATS, VOCABULARY_FORMATS

PAGE_LENGTH = 20


@domain_view(Role.MANAGER)
def import_page(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _page(request, domain, {})


@domain_view(Role.MANAGER)
@require_POST
def upload_records(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _upload(request, domain, "import_records")


@domain_view(Role.MANAGER)
@require_POST
def upload_vocabulary(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _upload(request, domain, "import_vocabulary")


@domain_view(Role.MANAGER)
@require_POST
def preview_import(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _continue(request, domain, pk, dry_run=True)


@domain_view(Role.MANAGER)
@require_POST
def confirm_import(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    return _continue(request, domain, pk, dry_run=False)


def _page(request: DomainRequest, domain: Domain, sent: dict[str, UploadForm]) -> HttpResponse:
    context = {
        "domain": domain,
        "forms": {kind: UploadForm(auto_id=f"{kind}_%s") for kind in OPTIONS_FORMS} | sent,
        "page": Paginator(imports_of(domain), PAGE_LENGTH).get_page(request.GET.get("page")),
        "record_formats": [_(each.title) for each in RECORD_FORMATS.values()],
        "vocabulary_formats": [_(each.title) for each in VOCABULARY_FORMATS.values()],
    }
    return render(request, "transfer/import.html", context)


def _upload(request: DomainRequest, domain: Domain, kind: str) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES, auto_id=f"{kind}_%s")
    if not form.is_valid():
        return _page(request, domain, {kind: form})
    job = start_job(kind, domain, request.user, {"dry_run": True}, form.cleaned_data["uploads"])
    return redirect("job", domain.slug, job.pk)


def _continue(request: DomainRequest, domain: Domain, pk: int, *, dry_run: bool) -> HttpResponse:
    previews = jobs_of(domain).filter(kind__in=OPTIONS_FORMS, status=Job.Status.DONE)
    job = get_object_or_404(previews, pk=pk)
    if (latest := latest_on_upload(job)).imports:
        messages.info(request, _("The import of these files was already confirmed. Here it is."))
        return redirect("job", domain.slug, latest.pk)
    form = OPTIONS_FORMS[job.kind](job, request.POST)
    try:
        if not form.is_valid():
            raise KeycoError(_("These options do not fit the files. Please choose again."))
        unseen = not dry_run and form.has_changed()
        job = start_job_from(job, request.user, form.params() | {"dry_run": dry_run or unseen})
        if unseen:
            messages.warning(request, _("The options have changed, so here is a new preview."))
    except KeycoError as error:
        messages.error(request, translated(error))
    return redirect("job", domain.slug, job.pk)
