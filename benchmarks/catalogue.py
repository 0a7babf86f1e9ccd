"""Time imports, exports and the vocabulary pages, on SQLite in a temporary installation.

Usage: python -m benchmarks.catalogue

Training is left out, except in the row that says otherwise. The longest transaction is how long an
indexer's click could have had to wait for the database.
"""

import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import django

from benchmarks.corpora import DATA
from benchmarks.markdown import header, row
from indexer.cli import limit_threads


def measure(title: str, work: Callable[[], object]) -> None:
    from indexer.services.db import locking

    locked, longest = locking.locked, 0.0

    @contextmanager
    def timed(domain: Any) -> Iterator[None]:
        nonlocal longest
        started = time.perf_counter()
        with locked(domain):
            yield
        longest = max(longest, time.perf_counter() - started)

    wall, cpu = time.perf_counter(), time.process_time()
    with patch.object(locking, "locked", timed):
        work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    row(title, f"{wall:.2f}", f"{cpu:.2f}", f"{longest:.2f}" if longest else "")


def measure_pages(slug: str, text: str) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from indexer.services.domains import find_domain
    from indexer.services.vocabulary.searching import search

    client = Client(headers={"host": "127.0.0.1"})
    admin, _ = User.objects.get_or_create(username="admin", is_superuser=True)
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")

    def get(path: str) -> None:
        if (status := client.get(f"/d/{slug}/vocabulary/{path}").status_code) != 200:
            raise RuntimeError(f"{path} answered {status}")

    pages = {
        "by use": "",
        "alphabetical": "?order=label",
        "searched": f"?q={text}",
        "its most used keyphrase": f"{search(find_domain(slug))[0]}/",
        "its possible merges": "offers/",
    }
    for title, path in pages.items():
        get(path)
        measure(f"{slug}: vocabulary page, {title}", partial(get, path))


def without_training() -> AbstractContextManager[object]:
    """An import reads only the revision of what `train` returns."""
    return patch(
        "indexer.services.suggestions.training.train",
        lambda domain, progress: SimpleNamespace(revision=domain.revision),
    )


def run() -> None:
    from indexer.services.domains import delete_domain, find_domain
    from indexer.services.transfer.exporting import export_records
    from indexer.services.transfer.importing import import_records, import_vocabulary, undo_import

    def export(slug: str, format: str) -> None:
        domain = find_domain(slug)
        with tempfile.TemporaryFile() as file:
            export_records(domain, list(domain.records.values_list("pk", flat=True)), file, format)

    with without_training():
        import_records("archaeology", [DATA / "corpora/archaeology/train.jsonl"])
    pactols = partial(import_vocabulary, "archaeology", [DATA / "formats/pactols"])
    measure("archaeology: import PACTOLS, and train", pactols)
    with without_training():
        records = partial(import_records, "tib-de", [DATA / "corpora/tib-de/train.jsonl.gz"])
        measure("tib-de: import 49,119 records", records)
        measure("tib-de: the same again", records)
        subjects = [DATA / "corpora/tib-de/vocabulary.tsv"]
        measure("tib-de: import its vocabulary", partial(import_vocabulary, "tib-de", subjects))
        measure("tib-de: export as JSON Lines", partial(export, "tib-de", "jsonl"))
        measure_pages("tib-de", "technik")
        measure("tib-de: undo the first import", partial(undo_import, find_domain("tib-de"), 1))
        measure("tib-de: delete the domain", partial(delete_domain, find_domain("tib-de")))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(KEYCO_HOME=folder, DJANGO_SETTINGS_MODULE="indexer.settings")
        limit_threads()
        django.setup()
        logging.disable(logging.INFO)
        from indexer.services.db.schema import ensure_schema

        ensure_schema()
        header("Work", "Seconds", "CPU seconds", "Longest transaction")
        run()


if __name__ == "__main__":
    main()
