"""How an import reports its progress: reading, writing and training are a stage each."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol

from keyco.progress import Progress, silent

_STEPS = 1000


class Stages(Protocol):
    """Opens the progress report of one stage of long work."""

    def __call__(self, title: str, *, unit: str) -> AbstractContextManager[Progress]: ...


def unreported(title: str, *, unit: str) -> AbstractContextManager[Progress]:
    return nullcontext(silent)


class OneBar:
    """Shows an import's stages as equal parts of a job's single progress bar."""

    def __init__(self, progress: Progress, stages: int) -> None:
        self._progress = progress
        self._stages = stages
        self._finished = 0

    @contextmanager
    def __call__(self, title: str, *, unit: str) -> Iterator[Progress]:
        def report(done: int, total: int | None) -> None:
            share = self._finished + min(1, done / total if total else 0)
            self._progress(round(_STEPS * share / self._stages), _STEPS)

        yield report
        self._finished += 1
