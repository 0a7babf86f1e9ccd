"""How an import reports its progress: reading, writing and training are a stage each."""

from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from keyco.progress import Progress, silent


class Stages(Protocol):
    """Opens the progress report of one stage of long work."""

    def __call__(self, title: str, *, unit: str) -> AbstractContextManager[Progress]: ...


def unreported(title: str, *, unit: str) -> AbstractContextManager[Progress]:
    return nullcontext(silent)
