"""Doing something at intervals beside the main work, such as renewing a lease."""

import logging
import threading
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
            try:
                beat()
            except (Error, OSError) as error:
                logger.warning("%s failed: %s", title, storage_fault(error) or error)
                connection.close()
        connection.close()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
