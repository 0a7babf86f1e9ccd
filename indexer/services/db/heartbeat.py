"""Doing something at intervals beside the main work, such as renewing a lease."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error, connection

from indexer.services.db.storage_faults import storage_fault

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat(beat: Callable[[], object], seconds: float, title: str) -> Iterator[None]:
    """Call `beat` in a thread until the block ends. One that fails is logged under `title`."""
    ended = threading.Event()

    def run() -> None:
        while not ended.wait(seconds):
            with outliving_outages(title):
                beat()
        connection.close()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def outliving_outages(title: str) -> Iterator[None]:
    """Log a failure of work that will be tried again: an outage in one line, a fault in full."""
    try:
        yield
    except (Error, OSError) as error:
        logger.warning("%s failed: %s", title, storage_fault(error) or error)
        connection.close()
    except Exception:
        logger.exception("%s failed", title)


def every(seconds: float) -> Callable[..., bool]:
    """Return a test that passes when it is first made, and then at most once in this time."""
    last = -math.inf

    def is_due(*_: object) -> bool:
        nonlocal last
        if due := time.monotonic() >= last + seconds:
            last = time.monotonic()
        return due

    return is_due
