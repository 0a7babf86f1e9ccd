"""Files on their way into and out of a job, through the database."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO, cast

from django.db import Error
from django.db.models import QuerySet

from indexer.models import Job, JobFile, JobFilePart
from indexer.services.db.storage_faults import require_room
from keyco.scratch import scratch_folder

PART_BYTES = 2**20


def store_file(job: Job, name: str, file: IO[bytes], *, attempt: int | None = None) -> None:
    """Store the whole of a file: as an input, or as the output of an attempt."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    # Once for the file, and once for the log of its deletion.
    require_room(2 * size)
    stored = JobFile.objects.create(job=job, name=name, attempt=attempt, size=size)
    with deleted_on_failure(stored):
        while data := file.read(PART_BYTES):
            JobFilePart.objects.create(file=stored, data=data)


@contextmanager
def deleted_on_failure(row: Job | JobFile) -> Iterator[None]:
    try:
        yield
    except (Error, OSError):
        with suppress(Error, OSError):  # On a full disk, even this may be left to the tidying.
            row.delete()
        raise


def read_file(file: JobFile) -> Iterator[bytes]:
    for pk in list(file.parts.values_list("pk", flat=True)):
        yield bytes(JobFilePart.objects.get(pk=pk).data)


def inputs(job: Job) -> QuerySet[JobFile]:
    return job.files.filter(attempt=None)


def outputs(job: Job) -> QuerySet[JobFile]:
    """Return what the one attempt that finished the job wrote."""
    return job.files.filter(attempt=job.attempt, job__status=Job.Status.DONE)


@contextmanager
def input_paths(job: Job) -> Iterator[list[Path]]:
    """Put a job's inputs in one temporary folder, under the names they came with."""
    with scratch_folder() as folder:
        paths = []
        for file in inputs(job):
            path = Path(folder, *(part for part in file.name.split("/") if part != ".."))
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as target:
                target.writelines(read_file(file))
            paths.append(path)
        yield paths


@contextmanager
def job_output(job: Job, name: str) -> Iterator[BinaryIO]:
    """Give a running job a file to write, which is stored if the block ends well."""
    with tempfile.TemporaryFile() as file:
        yield cast(BinaryIO, file)
        store_file(job, name, file, attempt=job.attempt)
