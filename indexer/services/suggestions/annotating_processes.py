"""Forked processes that share a model's memory, and end with their parent however it ends.

`ProcessPoolExecutor` can wait for ever on a queue whose lock or last message a killed process
took with it. Here each process has a pipe of its own, which its death closes.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import NoReturn, TypeVar, cast

from keyco.errors import KeycoError
from keyco.messages import Message
from keyco.scratch import remove_abandoned_folders

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
_KILLED = Message("a process of the batch was killed, perhaps for lack of memory")


@contextmanager
def forked(
    work: Callable[[Task], Answer], count: int
) -> Iterator[Callable[[Task], Callable[[], Answer]]]:
    """Give a function that hands a task to a process, and returns one that awaits the answer.

    `work` must not touch the database.
    """
    idle: SimpleQueue[Connection] = SimpleQueue()

    def ask(task: Task) -> Answer:
        pipe = idle.get()
        try:
            pipe.send(task)
            answer = pipe.recv()
        except (EOFError, OSError):
            raise KeycoError(_KILLED) from None
        finally:
            idle.put(pipe)
        if isinstance(answer, Exception):
            raise answer
        return cast(Answer, answer)

    with ExitStack() as stack:
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        for _ in range(count):
            idle.put(_fork(work, stack))
        yield lambda task: threads.submit(ask, task).result


def _fork(work: Callable[[Task], Answer], stack: ExitStack) -> Connection:
    """Start a process that the stack will kill, and return the pipe to it."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=_serve, args=(work, theirs))
    # A Ctrl+C during the fork would be lost in Python's own hooks, or leave the process unknown.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        with theirs:
            process.start()
        stack.callback(process.join)
        stack.callback(process.kill)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return ours


def _serve(work: Callable[[Task], Answer], pipe: Connection) -> NoReturn:
    # Ctrl+C reaches the whole group, and stays blocked here: the parent answers it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            task = pipe.recv()
            try:
                pipe.send(work(task))
            except MemoryError:
                break
            except Exception as error:
                pipe.send(error)
    finally:
        os._exit(1)


def _end_with_parent() -> None:
    cast(BaseProcess, multiprocessing.parent_process()).join()
    # The parent may have unpacked an archive. Its lock on that goes a moment after this pipe.
    time.sleep(0.1)
    remove_abandoned_folders()
    os._exit(1)
