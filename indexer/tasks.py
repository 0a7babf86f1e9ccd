"""The worker: huey's consumer, and its periodic tasks."""

import logging
import math
import threading
import time
from collections.abc import Callable
from datetime import datetime

from django.conf import settings
from huey.consumer import Consumer, Scheduler

from indexer.services.db.heartbeat import every, outliving_outages
from indexer.services.db.trigrams import update_index
from indexer.services.housekeeping import TIDY_SECONDS, erase_deleted, tidy
from indexer.services.jobs.dispatch import job_task, send_waiting_jobs
from indexer.services.jobs.running import recover_abandoned_jobs
from indexer.services.suggestions.encoder_training import embed_new_labels
from indexer.services.suggestions.training import train_outdated_domains

logger = logging.getLogger(__name__)

RESEND_SECONDS = 2
POLL_SECONDS = 0.1
"""How often huey looks at a queue in SQLite. Redis tells it."""
REPEAT_WARNING_SECONDS = 60
SEARCH_INDEX_SECONDS = 15


def work(interrupted: threading.Event) -> None:
    """Run jobs until interrupted, outliving any outage of the database or the queue."""
    huey = job_task().huey
    for task, seconds in periodic_tasks().items():
        huey.periodic_task(every(seconds))(task)
    outages = _OutageFilter()
    for part in ("Worker", "Scheduler"):
        logging.getLogger(f"huey.consumer.{part}").addFilter(outages)
    threading.Thread(target=_keep_search_index, args=[interrupted], daemon=True).start()
    _Consumer(huey, initial_delay=POLL_SECONDS, max_delay=POLL_SECONDS).run_until(interrupted)


def periodic_tasks() -> dict[Callable[[], None], float]:
    """Return them, each with the seconds between its runs."""
    return {
        send_again: 0,
        erase_deleted: settings.JOB_LEASE_SECONDS,
        embed_new_labels: settings.JOB_LEASE_SECONDS,
        tidy: TIDY_SECONDS,
        train_outdated_domains: TIDY_SECONDS,
    }


def send_again() -> None:
    """Send the jobs that have lost their lease or their message."""
    recover_abandoned_jobs()
    send_waiting_jobs()


def _keep_search_index(interrupted: threading.Event) -> None:
    """This can take minutes, which no job, periodic task or shutdown must wait for."""
    while not interrupted.wait(SEARCH_INDEX_SECONDS):
        with outliving_outages("Indexing the texts for searches"):
            update_index()


class _Scheduler(Scheduler):  # type: ignore[misc]
    """Runs the periodic tasks itself.

    On the queue they would pile up behind a long job, and some are about this machine alone.
    """

    periodic_task_seconds = RESEND_SECONDS

    def enqueue_periodic_tasks(self, now: datetime | None) -> None:
        for task in self.huey.read_periodic(now):
            with outliving_outages(f"The periodic task {task.name}"):
                task.execute()


class _Consumer(Consumer):  # type: ignore[misc]
    scheduler_class = _Scheduler

    def run_until(self, interrupted: threading.Event) -> None:
        """Run the one worker in the calling thread, where a signal unwinds its job.

        huey's worker threads can't be interrupted, and its worker processes outlive a kill.
        """
        # huey swallows the KeyboardInterrupt of a task, and then looks at this flag.
        self.stop_flag = interrupted
        self.scheduler.start()
        [(_, worker)] = self.worker_threads
        worker.run()


class _OutageFilter(logging.Filter):
    """Turns huey's traceback for each failed look at the queue into one line a minute."""

    _last = -math.inf

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and time.monotonic() > self._last + REPEAT_WARNING_SECONDS:
            self._last = time.monotonic()
            logger.warning("The queue does not answer: %s", record.exc_info[1])
        return not record.exc_info
