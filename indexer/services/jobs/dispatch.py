"""The huey queue. Its tasks only wake workers: the `Job` rows say what there is to do.

So a task that a killed worker or a restarted Redis loses costs a few seconds, never a job.
"""

import logging
from functools import cache

from django.conf import settings
from huey.api import Huey, TaskWrapper
from huey.serializer import SignedSerializer

from indexer.services.jobs.running import run_next_job

logger = logging.getLogger(__name__)

# An idle worker looks at the database this often even if nothing wakes it.
SWEEP_SECONDS = 2


def run_waiting_jobs() -> None:
    while run_next_job():
        pass


@cache
def queue_task() -> TaskWrapper:
    """Connect to the queue, and return its one task."""
    from huey import RedisHuey, SqliteHuey

    # huey pickles its messages: signed, they can only come from keyco.
    options = {"results": False, "serializer": SignedSerializer(secret=settings.SECRET_KEY)}
    huey: Huey
    if settings.QUEUE_URL:
        from redis import ConnectionPool

        # A Redis that has gone silent must not hold up a request or a worker.
        pool = ConnectionPool.from_url(
            settings.QUEUE_URL, socket_connect_timeout=1, socket_timeout=2 * SWEEP_SECONDS
        )
        huey = RedisHuey("keyco", connection_pool=pool, read_timeout=SWEEP_SECONDS, **options)
    else:
        huey = SqliteHuey("keyco", filename=str(settings.HOME / "queue.sqlite3"), **options)
    return huey.task()(run_waiting_jobs)


def wake_a_worker() -> None:
    try:
        queue_task()()
    except Exception as error:
        logger.warning("The queue is out of reach, so the job will start late: %s", error)
