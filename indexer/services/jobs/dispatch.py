"""The huey queue. A message names a job, and the job's row keeps its state.

So a message may be lost, or come twice: a job that waits without one is sent again, and only one
worker can claim it.
"""

import logging
import sqlite3
from functools import cache

from django.conf import settings
from django.utils.crypto import salted_hmac
from huey.api import Huey, TaskWrapper
from huey.serializer import SignedSerializer

from indexer.models import Job
from indexer.services.db.heartbeat import outliving_outages
from indexer.services.jobs.running import run_job, startable_jobs
from keyco.errors import KeycoError

logger = logging.getLogger(__name__)

_READ_SECONDS = 2
_CHUNKS_LAST = 2**40


@cache
def job_task() -> TaskWrapper:
    """Connect to the queue, and return the task that runs a job."""
    return open_queue().task()(take_job)


def open_queue() -> Huey:
    from huey import PriorityRedisHuey, SqliteHuey

    # huey pickles its messages: signed, they can only come from keyco.
    options = {"results": False, "serializer": SignedSerializer(secret=settings.SECRET_KEY)}
    # Messages that another key signed could not be read, so each key has its own queue.
    name = f"keyco_{salted_hmac(__name__, '', algorithm='sha256').hexdigest()[:12]}"
    if settings.QUEUE_URL:
        from redis import ConnectionPool

        # A Redis that has gone silent must not hold up a request or a worker.
        pool = ConnectionPool.from_url(
            settings.QUEUE_URL, socket_connect_timeout=1, socket_timeout=2 * _READ_SECONDS
        )
        return PriorityRedisHuey(name, connection_pool=pool, read_timeout=_READ_SECONDS, **options)
    path = settings.HOME / "queue.sqlite3"
    try:
        return SqliteHuey(name, filename=str(path), **options)
    except sqlite3.Error as error:
        raise KeycoError(f"{path} can't be the queue: {error}") from None


def send(job: Job) -> None:
    """Put a job on the queue, behind the older ones. Chunks come after all other jobs."""
    try:
        job_task()(job.pk, priority=-job.pk - job.chunk * _CHUNKS_LAST)
    except Exception as error:
        logger.warning("The queue is out of reach, so job %s will start late: %s", job, error)


def send_waiting_jobs() -> None:
    """Send each job that could start, and has no message on the queue."""
    jobs = list(startable_jobs().only("kind", "chunk"))
    try:
        sent = {task.args for task in job_task().huey.pending()} if jobs else set()
    except Exception:
        return  # The consumer reports that the queue does not answer.
    for job in jobs:
        if (job.pk,) not in sent:
            send(job)


def take_job(pk: int) -> None:
    with outliving_outages(f"Running job {pk}"):
        job = run_job(pk)
        if job and not job.chunk:
            # The message of the domain's next job may have come before its turn.
            send_waiting_jobs()
