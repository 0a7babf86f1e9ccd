"""The worker that `serve` brings along.

It is a child process, since a thread would share one interpreter lock with every page.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

logger = logging.getLogger(__name__)

RESTART_SECONDS = 2
GRACE_SECONDS = 5


class EmbeddedWorker:
    """Keeps one worker running for the length of a `with` block."""

    def __enter__(self) -> None:
        self._ended = threading.Event()
        self._process = _spawn()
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
            self._process = _spawn()


def _spawn() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "indexer", "worker", "--embedded"],
        stdin=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl+C is for the server, which then stops the worker.
        start_new_session=True,
    )


def stop_with_parent() -> None:
    """In the child: stop when the pipe from the server closes, as it does even on a kill."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
