"""Claiming a job, running it under a lease, and recording how it ended."""

import logging
import time
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error, IntegrityError, transaction
from django.db.models import Exists, Expression, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop

from indexer.models import Job
from indexer.services.db.heartbeat import heartbeat
from indexer.services.db.storage_faults import NO_STORAGE, storage_fault
from indexer.services.jobs.kinds import JOB_KINDS
from keyco.errors import KeycoError
from keyco.messages import to_json

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
RETRY_SECONDS = 2
WORKER_DIED = gettext_noop("Its worker stopped each time it ran, perhaps for lack of memory.")
UNEXPECTED = gettext_noop("An unexpected error occurred. The server's log has the details.")


class Stopped(Exception):
    """The job was cancelled, deleted, or given to another worker."""


def run_job(pk: int) -> Job | None:
    """Run the job and return it, unless it can't start now, or another worker has it."""
    job = startable_jobs().filter(pk=pk).select_related("domain").first()
    if job is None or not _claim(job):
        return None
    _run(job)
    return job


def startable_jobs() -> QuerySet[Job]:
    """Return the waiting chunks, and each idle domain's oldest other waiting job."""
    ahead = Job.objects.filter(
        Q(status=Job.Status.RUNNING) | Q(status=Job.Status.QUEUED, pk__lt=OuterRef("pk")),
        domain=OuterRef("domain"),
        chunk=False,
    )
    return Job.objects.filter(Q(chunk=True) | ~Exists(ahead), status=Job.Status.QUEUED)


def _lease_end() -> Expression:
    # By the database's clock, which all machines share.
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def _held(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this attempt is the one that runs it."""
    return Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, attempt=job.attempt)


def recover_abandoned_jobs() -> None:
    """Let each job whose lease has run out wait again, or else end it."""
    expired = Q(status=Job.Status.RUNNING, lease_until__lt=Now())
    for job in Job.objects.filter(expired):
        logger.warning("Job %s lost its worker", job)
        row = _held(job).filter(expired)
        if job.cancel_requested:
            row.update(status=Job.Status.CANCELLED, finished_at=Now())
        elif job.attempt >= MAX_ATTEMPTS:
            row.update(status=Job.Status.FAILED, error=WORKER_DIED, finished_at=Now())
        else:
            row.update(status=Job.Status.QUEUED, done=0)


def _claim(job: Job) -> bool:
    row = Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED, attempt=job.attempt)
    job.status, job.attempt = Job.Status.RUNNING, job.attempt + 1
    try:
        return bool(row.update(status=job.status, attempt=job.attempt, lease_until=_lease_end()))
    except IntegrityError:
        return False  # Another worker has just started a job of the same domain.


def _run(job: Job) -> None:
    level = logging.DEBUG if job.chunk else logging.INFO
    logger.log(level, "Job %s of %s started", job, job.domain.slug)
    lease = Lease(job)
    try:
        with heartbeat(lease.renew, settings.JOB_HEARTBEAT_SECONDS, f"Renewing job {job}'s lease"):
            run = import_string(f"indexer.services.{JOB_KINDS[job.kind].function}")
            result = run(job, lease.progress)
        _finish(job, Job.Status.DONE, result=result)
    except Stopped:
        _finish(job, Job.Status.CANCELLED)
    except Exception as error:
        cause = _explained(job, error)
        _finish(job, Job.Status.FAILED, result=cause, error=cause)
    except BaseException:
        # The worker is being shut down, which says nothing against the job.
        with suppress(Error):  # Then its lease runs out.
            _hand_back(job)
        raise
    logger.log(level, "Job %s of %s ended: %s", job, job.domain.slug, job.status)


@transaction.atomic
def _hand_back(job: Job) -> None:
    """Take back an attempt as if it had never begun, so that it counts toward no limit."""
    if _held(job).update(status=Job.Status.QUEUED, done=0, attempt=job.attempt - 1):
        job.files.filter(attempt=job.attempt).delete()


def _explained(job: Job, error: Exception) -> str:
    """Return what the job's page says, and log what only an admin should read."""
    if fault := storage_fault(error):
        logger.error("Job %s failed: %s", job, fault)
        return NO_STORAGE
    if isinstance(error, KeycoError):
        return str(error)
    logger.error("Job %s broke", job, exc_info=error)
    return UNEXPECTED


def _finish(job: Job, status: Job.Status, *, result: object = None, error: str = "") -> None:
    """Record how the job ended. On a full disk, wait for room: it would pass for abandoned."""
    job.status, result = status, to_json(result)
    while True:
        try:
            _held(job).update(status=status, result=result, error=error, finished_at=Now())
        except Error as failure:
            if not storage_fault(failure):
                raise
            time.sleep(RETRY_SECONDS)
        else:
            return


class Lease:
    """Holds a job while its code runs.

    A thread renews the lease and carries progress out and cancellation in. So reporting progress
    costs nothing, and a long silent step is not taken for a dead worker.
    """

    def __init__(self, job: Job) -> None:
        self._job = job
        self._position: tuple[int, int | None] = (0, None)
        self._stopped = False

    def progress(self, done: int, total: int | None) -> None:
        if self._stopped:
            raise Stopped
        self._position = (done, total)

    def renew(self) -> None:
        done, total = self._position
        row = _held(self._job)
        row.update(lease_until=_lease_end(), done=done, total=total)
        self._stopped = not row.filter(cancel_requested=False).exists()
