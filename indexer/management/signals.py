"""Stopping a command so that it can clean up."""

import math
import signal
import threading
import time
from types import FrameType

CLEANUP_SECONDS = 2

interrupted = threading.Event()
"""Set by any of the signals. An error while unwinding can take the exception's place."""


def interrupt_on_signals() -> None:
    """Unwind on SIGTERM and SIGHUP as on Ctrl+C, removing partial files and handing jobs back.

    An impatient second signal does not break that off, unless the cleaning up itself hangs.
    """
    last = -math.inf
    interrupted.clear()

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal last
        interrupted.set()
        if time.monotonic() > last + CLEANUP_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
            signal.signal(number, interrupt)
