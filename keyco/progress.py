"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]
"""Called with the units done and their total, if known. It may raise to cancel the work."""


def silent(done: int, total: int | None) -> None:
    """Report progress to nobody."""
