"""A finished import job, as its page shows it."""

from dataclasses import dataclass

from django import template
from django.forms import Form

from indexer.forms.transfer import OPTIONS_FORMS
from indexer.models import Job
from indexer.services.jobs.files import inputs
from indexer.services.jobs.scheduling import latest_on_upload
from indexer.services.transfer.importing.reports import (
    RecordReport,
    Report,
    UndoReport,
    VocabularyReport,
)

register = template.Library()


@dataclass(frozen=True, slots=True)
class ImportOutcome:
    report: Report | None
    files: list[str]
    form: Form | None
    """Given for a preview whose files can still be imported."""


@register.simple_tag
def import_outcome(job: Job) -> ImportOutcome:
    kind = RecordReport if job.kind == "import_records" else VocabularyReport
    report = (job.result or {}).get("report")
    latest = latest_on_upload(job)
    files = list(inputs(latest).values_list("name", flat=True))
    form = OPTIONS_FORMS[job.kind](job) if files and not latest.imports else None
    return ImportOutcome(kind(**report) if report else None, files, form)


@register.simple_tag
def undo_outcome(job: Job) -> UndoReport:
    return UndoReport(**(job.result or {})["report"])
