"""The kinds of job. Each names a function `run(job, progress)` that returns a JSON result.

A job is run again if its worker dies, so a second run must end as an undisturbed one does.
"""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


@dataclass(frozen=True)
class JobKind:
    # A path below `indexer.services`, so that only workers pay for the import.
    function: str
    title: str | Promise
    chunk: bool = False


JOB_KINDS = {
    "import_records": JobKind("transfer.import_jobs.run_import_records", _("Import of records")),
    "undo_import": JobKind("transfer.import_jobs.run_undo_import", _("Undoing an import")),
    "import_vocabulary": JobKind(
        "transfer.import_jobs.run_import_vocabulary", _("Import of a vocabulary")
    ),
    "export": JobKind("transfer.export_jobs.run_export", _("Export")),
    "deliver": JobKind("transfer.export_jobs.run_delivery", _("Delivery")),
    "train": JobKind("suggestions.training.run_training", _("Training")),
    "embed": JobKind("suggestions.encoder_training.run_embedding", _("Embedding of new labels")),
    "annotate": JobKind(
        "suggestions.stored_suggestions.run_annotate", _("Suggestions for the queue")
    ),
    "annotate_chunk": JobKind("suggestions.annotating_jobs.run_annotate_chunk", "", chunk=True),
    "find_omissions": JobKind("upkeep.finding.run_find_omissions", _("Search for omissions")),
    "find_records": JobKind("upkeep.finding.run_find_records", _("Search for a concept’s records")),
    "forecast": JobKind("automatic.forecasts.run_forecast", _("Cross-validation")),
    "auto_index": JobKind("automatic.running.run_auto_index", _("Automatic run")),
    "undo_auto_index": JobKind("automatic.undoing.run_undo_run", _("Taking back an automatic run")),
    "evaluate": JobKind("quality.evaluating.run_evaluation", _("Evaluation")),
    "tune": JobKind("quality.evaluating.run_tuning", _("Tuning of λ")),
}
