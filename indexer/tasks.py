"""The worker: it takes huey's tasks, and looks after what the queue can't."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error, connection
from django.utils import timezone

from indexer.models import Invitation, Job, JobFile
from indexer.services.db.storage_faults import storage_fault
from indexer.services.db.vacuuming import vacuum_if_due
from indexer.services.domains import remove_leftovers
from indexer.services.jobs.dispatch import SWEEP_SECONDS, queue_task, run_waiting_jobs
from indexer.services.suggestions.encoder_training import embed_new_labels
from indexer.services.suggestions.training import train_outdated_domains

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
TIDY_SECONDS = 3600
FILES_KEPT = timedelta(days=7)
LONGEST_UPLOAD = timedelta(hours=1)


def work(interrupted: threading.Event) -> None:
    """Run jobs until interrupted, outliving any outage of the database or the queue."""
    next_tidying = next_erasing = 0.0
    while not interrupted.is_set():
        try:
            run_waiting_jobs()
            if time.monotonic() > next_tidying:
                tidy()
                train_outdated_domains()
                next_tidying = time.monotonic() + TIDY_SECONDS
            if time.monotonic() > next_erasing:
                erase_deleted()
                embed_new_labels()
                next_erasing = time.monotonic() + settings.JOB_LEASE_SECONDS
            _take_task()
        except (Error, OSError) as error:
            logger.warning("%s", storage_fault(error) or f"The database does not answer: {error}")
            connection.close()
            time.sleep(SWEEP_SECONDS)


def _take_task() -> None:
    """Run the next task, or give up after a while so that lost ones can be made up for."""
    deadline = time.monotonic() + SWEEP_SECONDS
    try:
        huey = queue_task().huey
        while (task := huey.dequeue()) is None and time.monotonic() < deadline:
            time.sleep(0 if huey.storage.blocking else POLL_SECONDS)
    except Exception as error:
        logger.warning("The queue does not answer: %s", error)
        time.sleep(SWEEP_SECONDS)
    else:
        if task is not None:
            task.execute()


def erase_deleted() -> None:
    """Finish what a deletion could not: it ran on another machine, or was held up or killed."""
    vacuum_if_due()
    remove_leftovers()


def tidy() -> None:
    """Delete what has expired, and what a killed server or command left behind."""
    now = timezone.now()
    Job.objects.filter(status=Job.Status.PREPARING, created_at__lt=now - LONGEST_UPLOAD).delete()
    Job.objects.filter(chunk=True, finished_at__lt=now - FILES_KEPT).delete()
    for file in JobFile.objects.filter(job__finished_at__lt=now - FILES_KEPT):
        file.delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
