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
    "import_records": JobKind("import_jobs.run_import_records", _("Import of records")),
    "import_vocabulary": JobKind("import_jobs.run_import_vocabulary", _("Import of a vocabulary")),
    "export": JobKind("export_jobs.run_export", _("Export")),
    "train": JobKind("training.run_training", _("Training")),
    "annotate": JobKind("stored_suggestions.run_annotate", _("Suggestions for the queue")),
    "annotate_chunk": JobKind("annotating_jobs.run_annotate_chunk", "", chunk=True),
    "evaluate": JobKind("evaluating.run_evaluation", _("Evaluation")),
    "tune": JobKind("evaluating.run_tuning", _("Tuning of λ")),
}
