"""A domain's jobs: their progress, results and files."""

from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from indexer.models import Domain, Job, Role
from indexer.services.jobs import files
from indexer.services.jobs.kinds import JOB_KINDS
from indexer.services.jobs.scheduling import cancel_job, jobs_of
from indexer.translation import translated_result
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.reports import lines_shown

PAGE_SIZE = 50


@domain_view(Role.MANAGER)
def jobs(request: DomainRequest, domain: Domain) -> HttpResponse:
    page = Paginator(jobs_of(domain).defer("result"), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(job, JOB_KINDS[job.kind].title) for job in page]
    return render(request, "jobs/list.html", {"domain": domain, "page": page, "rows": rows})


@domain_view(Role.MANAGER)
def job(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    job = _find(domain, pk)
    # The worker knows no reader's language.
    job.result = translated_result(job.result, shown := lines_shown(request))
    context = {
        "domain": domain,
        "job": job,
        "title": JOB_KINDS[job.kind].title,
        "error": job.error and gettext(job.result or job.error),
        "lines_shown": shown,
        "outputs": files.outputs(job),
        "result_templates": [f"jobs/results/{job.kind}.html", "jobs/results/plain.html"],
    }
    return render(request, "jobs/job.html", context)


@domain_view(Role.MANAGER)
def job_progress(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    job = _find(domain, pk)
    if job.finished:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "jobs/job.html#progress", {"domain": domain, "job": job})


@domain_view(Role.MANAGER)
@require_POST
def cancel(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    cancel_job(_find(domain, pk))
    return redirect("job", domain.slug, pk)


@domain_view(Role.MANAGER)
def job_file(
    request: DomainRequest, domain: Domain, pk: int, file_pk: int
) -> StreamingHttpResponse:
    file = get_object_or_404(files.outputs(_find(domain, pk)), pk=file_pk)
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, file.name),
        "Content-Length": str(file.size),
    }
    return StreamingHttpResponse(files.read_file(file), headers=headers)


def _find(domain: Domain, pk: int) -> Job:
    return get_object_or_404(jobs_of(domain), pk=pk)
