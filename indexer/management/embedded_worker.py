"""The worker that `serve` brings along.

It is a child process, since a thread would share one interpreter lock with every page.
"""

import logging
import subprocess
import threading
from contextlib import suppress

from indexer.child_processes import spawn

logger = logging.getLogger(__name__)

RESTART_SECONDS = 2
GRACE_SECONDS = 5


class EmbeddedWorker:
    """Keeps one worker running for the length of a `with` block."""

    def __enter__(self) -> None:
        self._ended = threading.Event()
        self._process = spawn("worker")
        threading.Thread(target=self._supervise, daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)
        self._process.kill()

    def _supervise(self) -> None:
        while True:
            status = self._process.wait()
            if self._ended.wait(RESTART_SECONDS):
                return
            logger.warning("The worker ended with status %d: starting another", status)
            self._process = spawn("worker")
