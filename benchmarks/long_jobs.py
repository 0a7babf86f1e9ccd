"""What undoing an import, the automatic lane and the search for omissions cost, and their pages.

Usage: python -m benchmarks.long_jobs [PART…] [--sizes 4912 49119] [--commands]

Put `python -m tests.servers` before it for PostgreSQL, whose CPU time is then added.

A domain has that many indexed records of tib-de, and as many pending ones. Those are copies under
other ids, so that a run has much to write. Each job is started by its page, or by its command.
"""

import argparse
import logging
import os
import tempfile
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import django
from django.test import Client

from benchmarks.corpora import CORPORA, KEPT, read_lines, write_lines
from benchmarks.databases import cost_with_server
from benchmarks.installation import Installation
from benchmarks.markdown import header, row

RECORDS = CORPORA["tib-de"].train
RUN_JOB = "from indexer.services.jobs.running import run_job; assert run_job({}).status == 'done'"


@dataclass
class Timer:
    """Prints a row for each job and each page."""

    keyco: Installation
    size: int
    by_command: bool
    site: ProcessPoolExecutor
    """Pages are answered in another process: a command's peak memory counts from this one's."""
    imports: int = 1

    def command(self, title: str, *arguments: str | Path) -> None:
        cost = cost_with_server(self.keyco, *arguments)
        row(title, f"{cost.cpu:.1f} s", f"{cost.peak_mb:.0f}")

    def job(self, title: str, command: str, path: str, **form: object) -> None:
        if self.by_command and command:
            self.command(title, *command.split())
            return
        job_page = self.site.submit(_post, f"/d/d/{path}", form).result()
        self.command(title, "shell", "-c", RUN_JOB.format(Path(job_page).name))
        self.page("its result", job_page.removeprefix("/d/d/"))

    def page(self, title: str, path: str) -> None:
        milliseconds = self.site.submit(_time_page, f"/d/d/{path}").result()
        row(f"Page: {title}", f"{milliseconds:.0f} ms", "")

    def import_copies(self, title: str, title_ending: str = "") -> None:
        copies = (
            each | {"id": f"copy-{each['id']}", "title": each["title"] + title_ending}
            for each in islice(read_lines(RECORDS), self.size)
        )
        path = write_lines(self.keyco.home / "copies.jsonl", copies)
        self.command(title, "import_records", "d", path, "--pending")
        self.imports += 1


def omissions(timer: Timer) -> None:
    timer.job("The search for omissions", "", "upkeep/search/")
    timer.page("probable omissions", "upkeep/")


def forecast(timer: Timer) -> None:
    timer.job("The forecast", "auto_index d --dry-run", "automatic/forecast/")
    timer.page("the lane, with its forecast", "automatic/")


def run(timer: Timer) -> None:
    timer.import_copies("Importing the pending records")
    timer.job("A run", "auto_index d", "automatic/run/", min_f1=0.6, sample=0.05)
    timer.page("the lane, with its run", "automatic/")
    timer.page("quality, with the run's sample", "quality/")
    timer.page("take it back?", "automatic/1/undo/")
    timer.job("Taking it back", "undo_auto_index d", "automatic/1/undo/")


def undoing(timer: Timer) -> None:
    if timer.imports == 1:
        timer.import_copies("Importing the pending records")
    timer.import_copies("Importing corrections of all their titles", " (corr.)")
    for number, what in (3, "corrections"), (2, "pending records"), (1, "indexed records"):
        path = f"import/reports/{number}/"
        timer.page("the import's report", path)
        timer.page("undo it?", f"{path}undo/")
        timer.job(f"Undoing the import of the {what}", f"undo_import d {number}", f"{path}undo/")
    timer.page("imports", "import/")


PARTS = {part.__name__: part for part in (omissions, forecast, run, undoing)}
"""In the order in which they can follow each other on one domain."""


def _set_up_site(environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="indexer.settings")
    django.setup()
    logging.disable(logging.INFO)


@cache
def _admin() -> Client:
    from django.contrib.auth.models import User

    client = Client(headers={"host": "localhost"})
    user = User.objects.create_superuser("admin")
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def _time_page(path: str) -> float:
    from benchmarks.large_domain import milliseconds, vacuum

    if (status := _admin().get(path).status_code) != 200:
        raise RuntimeError(f"{path} answered {status}")
    vacuum()
    return milliseconds(lambda: _admin().get(path), repeats=5)


def _post(path: str, form: dict[str, object]) -> str:
    return _admin().post(path, form)["Location"]


def _backup(size: int, folder: Path) -> Path:
    """Return a backup of the trained domain, which is kept between runs."""
    if not (backup := KEPT / f"tib-de-{size}.keyco").exists():
        KEPT.mkdir(exist_ok=True)
        keyco = Installation(folder / "first")
        records = write_lines(folder / "records.jsonl", islice(read_lines(RECORDS), size))
        keyco.run("import_records", "d", records)
        keyco.run("backup", backup)
    return backup


def measure(folder: Path, size: int, parts: Collection[str], *, by_command: bool) -> None:
    keyco = Installation(
        folder / "home", {"DATABASE_URL": os.environ.get("KEYCO_TEST_DATABASE_URL", "")}
    )
    keyco.run("restore", _backup(size, folder), "--replace")
    if set(parts) != {"undoing"}:
        keyco.run("cache_model", "d")
    header(f"{size:,} records", "CPU time", "peak MB")
    with ProcessPoolExecutor(1, get_context("spawn"), _set_up_site, (keyco.environment(),)) as site:
        timer = Timer(keyco, size, by_command, site)
        for name, part in PARTS.items():
            if name in parts:
                part(timer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--sizes", type=int, nargs="+", default=[4912, 49119])
    parser.add_argument("--commands", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part {unknown.pop()}: choose from {', '.join(PARTS)}")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), size, options.parts or PARTS, by_command=options.commands)


if __name__ == "__main__":
    main()
