"""Exports as jobs, whose output is a download."""

from indexer.models import Job
from indexer.services.jobs.files import job_output
from indexer.services.transfer.exporting import export_records, export_vocabulary
from keyco.formats import RECORD_FORMATS, VOCABULARY_FORMATS
from keyco.progress import Progress


def run_export(job: Job, progress: Progress) -> object:
    domain, format = job.domain, job.params["format"]
    created: list[str] = []
    if job.params["what"] == "vocabulary":
        name = f"{domain.slug}-vocabulary{VOCABULARY_FORMATS[format].extensions[0]}"
        with job_output(job, name) as file:
            refusals = export_vocabulary(domain, file, format, filename=name)
    else:
        name = domain.slug + job.params.get("extension", RECORD_FORMATS[format].extensions[0])
        status = job.params["status"]
        with job_output(job, name) as file:
            refusals = export_records(
                domain,
                file,
                format,
                filename=name,
                status=status,
                progress=progress,
                on_created=created.append,
            )
    return {"refusals": [str(refusal) for refusal in refusals], "created": len(created)}
