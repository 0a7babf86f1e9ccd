"""Exports and deliveries as jobs, whose output is a download."""

import io
import json
from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User

from indexer.models import Delivery, Domain, Job
from indexer.services.jobs.files import inputs, job_output, read_file
from indexer.services.jobs.scheduling import start_job
from indexer.services.records.search import Search, find_records
from indexer.services.transfer.deliveries import DeliveryOptions, deliver
from indexer.services.transfer.exporting import (
    ExportReport,
    export_records,
    export_vocabulary,
    extension_for,
)
from keyco.formats import VOCABULARY_FORMATS
from keyco.progress import Progress


def start_search_export(
    domain: Domain, user: User, params: Mapping[str, object], records: Sequence[int]
) -> Job:
    """Export these very records, whatever their search finds by the time the job runs."""
    ids = {"records.json": io.BytesIO(json.dumps(records).encode())}
    return start_job("export", domain, user, {"what": "search", **params}, ids)


def run_export(job: Job, progress: Progress) -> object:
    domain, format = job.domain, job.params["format"]
    if job.params["what"] == "vocabulary":
        name = f"{domain.slug}-vocabulary{VOCABULARY_FORMATS[format].extensions[0]}"
        with job_output(job, name) as file:
            return _result(
                ExportReport(refusals=export_vocabulary(domain, file, format, filename=name))
            )
    if job.params["what"] == "search":
        name, pks = f"{domain.slug}-search", json.loads(b"".join(read_file(inputs(job).get())))
    else:
        name, pks = domain.slug, find_records(domain, Search(status=job.params["status"]))
    name += _extension(job)
    with job_output(job, name) as file:
        return _result(export_records(domain, pks, file, format, filename=name, progress=progress))


def run_delivery(job: Job, progress: Progress) -> object:
    if Delivery.objects.filter(job=job).exists():  # Its worker died just after it was recorded.
        return _result(ExportReport())
    options = DeliveryOptions(job.params["format"], _extension(job), job.params["status"])
    return _result(deliver(job.domain, options, job=job, progress=progress).export)


def _extension(job: Job) -> str:
    return extension_for(job.params["format"], job.params.get("extension", ""))


def _result(report: ExportReport) -> object:
    return {"refusals": [str(refusal) for refusal in report.refusals], "created": report.created}
