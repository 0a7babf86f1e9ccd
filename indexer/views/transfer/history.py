"""An import of records after the fact: its report, and undoing it."""

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from indexer.models import Domain, Role
from indexer.services.jobs.scheduling import start_job_once
from indexer.services.transfer.importing.history import imports_of
from indexer.services.transfer.importing.reports import RecordReport, UndoReport
from indexer.services.transfer.importing.undoing import can_undo_import
from indexer.translation import translated_result
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.reports import lines_shown


@domain_view(Role.MANAGER)
@require_safe
def report(request: DomainRequest, domain: Domain, number: int) -> HttpResponse:
    row, shown = get_object_or_404(domain.imports, number=number), lines_shown(request)
    context = {
        "domain": domain,
        "import": row,
        "report": row.report and RecordReport(**translated_result(row.report, shown)),
        "undo_report": row.undo_report and UndoReport(**row.undo_report),
        "lines_shown": shown,
        "undoable": can_undo_import(row),
    }
    return render(request, "transfer/import_report.html", context)


@never_cache
@domain_view(Role.MANAGER)
@require_http_methods(["GET", "HEAD", "POST"])
def undo(request: DomainRequest, domain: Domain, number: int) -> HttpResponse:
    row = get_object_or_404(imports_of(domain), number=number)
    if not can_undo_import(row):
        return redirect("import_report", domain.slug, number)
    if request.method == "POST":
        job = start_job_once("undo_import", domain, request.user, {"number": number})
        return redirect("job", domain.slug, job.pk)
    counts = row.edits.aggregate(
        added=Count("pk", filter=Q(before__isnull=True)),
        changed=Count("pk", filter=Q(before__isnull=False)),
    )
    return render(request, "transfer/undo_import.html", {"domain": domain, "import": row, **counts})
