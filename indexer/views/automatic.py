"""The automatic lane's page: its forecast, starting a run, and taking one back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from indexer.forms.automatic import RunForm
from indexer.models import Domain, Role
from indexer.services.automatic import after_imports, forecasts
from indexer.services.automatic.undoing import records_of, runs_of
from indexer.services.jobs.kinds import JOB_KINDS
from indexer.services.jobs.scheduling import jobs_of, jobs_under_way, start_job_once
from indexer.services.quality.charts.forecasts import forecast_chart
from indexer.translation import translated
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError
from keyco.evaluation.forecast import MIN_PASSING, MIN_RECORDS

PAGE_SIZE = 20
_KINDS = ("forecast", "auto_index", "undo_auto_index")


@domain_view(Role.MANAGER)
@require_safe
def lane(request: DomainRequest, domain: Domain) -> HttpResponse:
    initial = {"min_f1": domain.auto_min_f1, "sample": domain.auto_sample}
    if not domain.auto_index and (last := jobs_of(domain).filter(kind="auto_index").first()):
        initial = last.params
    return _page(request, domain, RunForm(initial=initial))


def _page(request: DomainRequest, domain: Domain, form: RunForm) -> HttpResponse:
    context = {
        "domain": domain,
        "form": form,
        "indexed": domain.records.indexed().count(),
        "needed": MIN_RECORDS,
        "min_passing": MIN_PASSING,
        "jobs": [(job, JOB_KINDS[job.kind].title) for job in jobs_under_way(domain, *_KINDS)],
        "page": Paginator(runs_of(domain), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    if latest := forecasts.latest_forecast(domain):
        bars = forecasts.bars_of(latest)
        context |= {"forecast": latest, "bars": bars, "chart": forecast_chart(bars)}
        context["outdated"] = not forecasts.current_forecast(domain)
    return render(request, "automatic/lane.html", context)


@domain_view(Role.MANAGER)
@require_POST
def forecast(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _started(request, domain, "forecast", {})


@domain_view(Role.MANAGER)
@require_POST
def preview(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _run(request, domain, dry_run=True)


@domain_view(Role.MANAGER)
@require_POST
def run(request: DomainRequest, domain: Domain) -> HttpResponse:
    return _run(request, domain, dry_run=False)


def _run(request: DomainRequest, domain: Domain, *, dry_run: bool) -> HttpResponse:
    if not (form := RunForm(request.POST)).is_valid():
        return _page(request, domain, form)
    return _started(request, domain, "auto_index", form.cleaned_data | {"dry_run": dry_run})


@domain_view(Role.MANAGER)
@require_POST
def switch_on(request: DomainRequest, domain: Domain) -> HttpResponse:
    if not (form := RunForm(request.POST)).is_valid():
        return _page(request, domain, form)
    try:
        after_imports.switch_on(domain, **form.cleaned_data)
    except KeycoError as refusal:
        messages.error(request, translated(refusal))
    else:
        messages.success(request, _("The settings are saved."))
    return redirect("automatic", domain.slug)


@domain_view(Role.MANAGER)
@require_POST
def switch_off(request: DomainRequest, domain: Domain) -> HttpResponse:
    after_imports.switch_off(domain)
    messages.success(request, _("The settings are saved."))
    return redirect("automatic", domain.slug)


@never_cache
@domain_view(Role.MANAGER)
@require_http_methods(["GET", "HEAD", "POST"])
def undo(request: DomainRequest, domain: Domain, number: int) -> HttpResponse:
    row = get_object_or_404(domain.runs, number=number)
    if row.undone_at and not records_of(row).exists():  # As after Back.
        return redirect("automatic", domain.slug)
    if request.method == "POST":
        return _started(request, domain, "undo_auto_index", {"number": number})
    context = {"domain": domain, "run": row, "records": records_of(row).count()}
    return render(request, "automatic/undo.html", context)


def _started(
    request: DomainRequest, domain: Domain, kind: str, params: dict[str, object]
) -> HttpResponse:
    job = start_job_once(kind, domain, request.user, params)
    return redirect("job", domain.slug, job.pk)
