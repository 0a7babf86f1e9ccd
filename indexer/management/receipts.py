"""Making sure that what was written has arrived."""

import fcntl
import io
import os
import select
import stat
import termios
from typing import BinaryIO

_POLL_MILLISECONDS = 10


def wait_for_receipt(file: BinaryIO) -> None:
    """Wait until a file is on its disk, or a pipe's reader has taken all that it holds.

    A write that fits into the pipe's buffer succeeds even if the reader then leaves without it.
    """
    file.flush()
    try:
        descriptor = file.fileno()
    except io.UnsupportedOperation:  # A program that calls the command collects it in memory.
        return
    mode = os.fstat(descriptor).st_mode
    if stat.S_ISREG(mode):
        os.fsync(descriptor)
    elif stat.S_ISFIFO(mode):
        errors = select.poll()
        errors.register(descriptor, select.POLLERR)
        while _has_unread(descriptor):
            if errors.poll(_POLL_MILLISECONDS) and _has_unread(descriptor):
                raise BrokenPipeError


def _has_unread(pipe: int) -> bool:
    return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))
