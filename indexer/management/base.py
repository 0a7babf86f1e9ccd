"""What all of keyco's commands share: errors, first use, progress and output."""

import io
import os
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from django.core.management.base import BaseCommand, CommandError, OutputWrapper
from django.db import DatabaseError, connection

from indexer.cli import finish_loading
from indexer.management.signals import interrupt_on_signals
from indexer.services.db.files import NamedWriter, whole_file
from indexer.services.db.schema import ensure_schema
from indexer.services.db.storage_faults import storage_fault
from keyco.errors import KeycoError
from keyco.progress import Progress, silent

STANDARD_OUTPUT = ("-", "/dev/stdout")


class KeycoCommand(BaseCommand):
    # The system checks load every view, which would double the time to start.
    requires_system_checks: Sequence[str] = []  # type: ignore[assignment]
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }
    needs_database = True
    reading_suffices = False
    """Whether the command is of use even when the data folder can't be written."""

    def run_from_argv(self, argv: list[str]) -> None:
        finish_loading()
        interrupt_on_signals()
        if sys.stdout and sys.stdout is sys.__stdout__:
            sys.stdout = _named_stdout()
            self.stdout = OutputWrapper(sys.stdout)
        if connection.vendor == "sqlite":
            connection.reading_suffices = self.reading_suffices  # type: ignore[attr-defined]
        try:
            super().run_from_argv(argv)
        except BrokenPipeError:
            sys.exit(1)  # The reader has enough (`| head`).
        finally:
            try:
                self.stdout.flush()
            except OSError:
                # Python would try again as it exits, and complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.quiet = options.get("verbosity") == 0
        try:
            if self.needs_database:
                ensure_schema()
            output = super().execute(*args, **options)
            self.stdout.flush()
        except BrokenPipeError:
            raise
        except (KeycoError, OSError, DatabaseError, sqlite3.Error) as error:
            raise CommandError(_one_line(error)) from error
        return output

    def say(self, message: str) -> None:
        """Write a message to standard error, which leaves standard output to results."""
        if not self.quiet:
            self.stderr.write(message, style_func=str)

    @contextmanager
    def progress(self, title: str, *, unit: str = "records") -> Iterator[Progress]:
        """Show a progress bar on standard error."""
        if self.quiet:
            yield silent
            return
        from tqdm import tqdm

        # Its monitor thread would be in the way of commands that fork.
        tqdm.monitor_interval = 0
        interval = 0.1 if sys.stderr.isatty() else 10
        with tqdm(desc=title, unit=f" {unit}", mininterval=interval, miniters=1) as bar:

            def report(done: int, total: int | None) -> None:
                bar.total = total
                bar.update(done - bar.n)

            try:
                yield report
            except BaseException:
                bar.leave = False
                raise


def _one_line(error: Exception) -> str:
    if fault := storage_fault(error):
        return fault
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    message = " ".join(line.strip() for line in str(error).splitlines())
    return message if isinstance(error, KeycoError | OSError) else f"the database says: {message}"


def _named_stdout() -> io.TextIOWrapper:
    return io.TextIOWrapper(
        io.BufferedWriter(NamedWriter(sys.stdout.fileno(), "standard output", closefd=False)),
        sys.stdout.encoding,
        # A report that the locale cannot spell is no reason to fail after the work is done.
        errors="backslashreplace",
        line_buffering=sys.stdout.isatty(),
    )


@contextmanager
def output_file(path: Path | str | None) -> Iterator[BinaryIO]:
    """Open standard output, or a file that replaces `path` only once it is whole."""
    if path is None or str(path) in STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif Path(path).is_char_device() or Path(path).is_fifo():
        with io.BufferedWriter(NamedWriter(Path(path), path)) as file:
            yield file
    else:
        with whole_file(Path(path)) as file:
            yield file
