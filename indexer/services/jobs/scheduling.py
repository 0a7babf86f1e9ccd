"""Starting, following and cancelling jobs."""

import time
from collections.abc import Mapping
from functools import partial
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from indexer.models import Domain, Job
from indexer.services.db.locking import locked
from indexer.services.jobs.files import deleted_on_failure, inputs, store_file
from indexer.services.jobs.kinds import JOB_KINDS
from keyco.errors import KeycoError

POLL_SECONDS = 0.1


def start_job(
    kind: str,
    domain: Domain,
    user: User | None = None,
    params: Mapping[str, object] | None = None,
    files: Mapping[str, IO[bytes]] | None = None,
) -> Job:
    """Queue a job. Large files take a while to store, so call this outside a transaction."""
    job = Job.objects.create(
        kind=kind,
        chunk=JOB_KINDS[kind].chunk,
        domain=domain,
        user=user,
        params=dict(params or {}),
        status=Job.Status.PREPARING if files else Job.Status.QUEUED,
    )
    with deleted_on_failure(job):
        for name, file in (files or {}).items():
            store_file(job, name, file)
    _queue(job)
    return job


def start_job_once(
    kind: str, domain: Domain, user: User | None, params: Mapping[str, object]
) -> Job:
    """Queue a job, unless the same one is under way, as after a double click. Return either."""
    with locked(domain):
        same = (job for job in jobs_under_way(domain, kind) if job.params == params)
        return next(same, None) or start_job(kind, domain, user, params)


def jobs_under_way(domain: Domain, *kinds: str) -> QuerySet[Job]:
    """Return those that wait or run, and are not being cancelled, oldest first."""
    jobs = domain.jobs.filter(kind__in=kinds, status__in=Job.UNFINISHED, cancel_requested=False)
    return jobs.order_by("pk")


def start_job_from(earlier: Job, user: User | None, params: Mapping[str, object]) -> Job:
    """Queue a job of the same kind, which takes over the files that `earlier` was run on.

    If a later job has them and is unfinished, it is cancelled.
    """
    with transaction.atomic():
        holder = latest_on_upload(earlier)
        job = start_job(earlier.kind, earlier.domain, user, {**params, "upload": _upload(earlier)})
        if not inputs(holder).update(job=job):
            raise KeycoError(gettext("These files are no longer kept. Please send them again."))
        cancel_job(holder)
    return job


def latest_on_upload(job: Job) -> Job:
    """Return the last job that was run on the same files, which is the one that has them."""
    return jobs_of(job.domain).defer("result").filter(params__upload=_upload(job)).first() or job


def _upload(job: Job) -> int:
    """Return the id of the job that a job's files were sent with."""
    return int(job.params.get("upload", job.pk))


def _queue(job: Job) -> None:
    # huey is loaded only by a process that starts a job.
    from indexer.services.jobs.dispatch import send

    if job.status == Job.Status.PREPARING:
        Job.objects.filter(pk=job.pk, status=job.status).update(status=Job.Status.QUEUED)
        job.status = Job.Status.QUEUED
    transaction.on_commit(partial(send, job))


def cancel_job(job: Job) -> None:
    """Cancel a waiting job now, and a running one when it next reports progress."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(status__in=[Job.Status.PREPARING, Job.Status.QUEUED]).update(
        status=Job.Status.CANCELLED, finished_at=timezone.now()
    )
    row.filter(status=Job.Status.RUNNING).update(cancel_requested=True)


def wait_for(job: Job, timeout: float) -> bool:
    """Refresh the job until it is done, and say whether it was in time. Raise if it failed."""
    deadline = time.monotonic() + timeout
    job.refresh_from_db()
    while not job.finished and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        job.refresh_from_db()
    if job.finished and job.status != Job.Status.DONE:
        raise KeycoError(job.error or f"job {job.pk} was cancelled")
    return job.finished


def jobs_of(domain: Domain) -> QuerySet[Job]:
    """Return the jobs that pages show, newest first."""
    return domain.jobs.filter(chunk=False).select_related("user").order_by("-id")
