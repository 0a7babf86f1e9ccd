"""The Quality page, and the jobs that measure and tune a domain."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from indexer.models import Domain, Role
from indexer.services.automatic.samples import sample_checks
from indexer.services.jobs.files import outputs
from indexer.services.jobs.scheduling import jobs_under_way
from indexer.services.quality.acceptance import quality_of
from indexer.services.quality.charts.evaluations import evaluation_charts
from indexer.services.quality.charts.reviews import review_charts
from indexer.services.quality.evaluating import latest_evaluation, start_once
from indexer.views.site.access import DomainRequest, domain_view


@domain_view(Role.TRAINEE)
@require_safe
def quality(request: DomainRequest, domain: Domain) -> HttpResponse:
    running = jobs_under_way(domain, "evaluate").first()
    context: dict[str, object] = {"domain": domain, "running": running}
    context["samples"] = sample_checks(domain)
    if reviewed := quality_of(domain):
        context |= {"quality": reviewed, "review_charts": review_charts(reviewed)}
    if latest := latest_evaluation(domain):
        job, evaluation = latest
        context |= {
            "evaluation": evaluation,
            "evaluation_charts": evaluation_charts(evaluation),
            "evaluated_at": job.finished_at,
            "report": outputs(job).first(),
        }
    return render(request, "quality/quality.html", context)


@domain_view(Role.MANAGER)
@require_POST
def evaluate(request: DomainRequest, domain: Domain) -> HttpResponse:
    return redirect("job", domain.slug, start_once("evaluate", domain, request.user).pk)


@domain_view(Role.MANAGER)
@require_POST
def tune(request: DomainRequest, domain: Domain) -> HttpResponse:
    return redirect("job", domain.slug, start_once("tune", domain, request.user).pk)
