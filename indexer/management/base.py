"""What all of keyco's commands share: errors, first use, progress and output."""

import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from indexer.services.db.files import replacing
from indexer.services.db.schema import ensure_schema
from keyco.errors import KeycoError
from keyco.progress import Progress, silent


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

    def run_from_argv(self, argv: list[str]) -> None:
        # Unwind as for Ctrl+C, so that partial files are removed and jobs handed back.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A report that the locale cannot spell is no reason to fail after the work is done.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            super().run_from_argv(argv)
        except BrokenPipeError:
            # The reader has enough (`| head`). Python would try to flush again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.quiet = options.get("verbosity") == 0
        try:
            if self.needs_database:
                ensure_schema()
            return super().execute(*args, **options)
        except BrokenPipeError:
            raise
        except (KeycoError, OSError, DatabaseError) as error:
            raise CommandError(_one_line(error)) from error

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
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    message = " ".join(line.strip() for line in str(error).splitlines())
    return f"the database says: {message}" if isinstance(error, DatabaseError) else message


@contextmanager
def output_file(path: Path | str | None) -> Iterator[BinaryIO]:
    """Open standard output, or a file that replaces `path` only once it is whole."""
    if path is None or str(path) in ("-", "/dev/stdout"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif Path(path).is_char_device() or Path(path).is_fifo():
        with Path(path).open("wb") as file:
            yield file
    else:
        with replacing(Path(path)) as partial, partial.open("wb") as file:
            yield file
