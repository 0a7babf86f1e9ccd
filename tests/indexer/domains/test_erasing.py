"""What is deleted can't be found in any file afterwards."""

import io
import random
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.db import connection

from benchmarks.installation import Visitor
from indexer.models import Domain
from indexer.services.db.changes import log_changes
from indexer.services.db.locking import ShortTransactions, locked
from indexer.services.domains import delete_domain
from indexer.services.housekeeping import erase_deleted
from indexer.services.jobs.scheduling import start_job
from indexer.services.records.editing import delete_record
from indexer.services.records.erasing import erase_traces
from indexer.services.suggestions.training import train
from indexer.services.vocabulary.summaries import summaries_of
from keyco.errors import KeycoError
from tests.indexer.factories import make_domain, make_record
from tests.servers import wait_until

pytestmark = pytest.mark.django_db(transaction=True)

WORD = "zygomorphe"


def holding(word, folder=None):
    """Return the names of the data folder's files that hold the word."""
    command = ["grep", "--recursive", "--files-with-matches", "--ignore-case", word]
    # Closing a file in this process would release the locks that SQLite holds on it.
    found = subprocess.run([*command, folder or settings.HOME], capture_output=True, text=True)
    return {Path(line).name for line in found.stdout.splitlines()}


@pytest.fixture
def doomed(run_jobs):
    """A trained domain with an export. Its rows have shared and changed pages with another's."""
    doomed, kept, chance = make_domain("doomed"), make_domain("kept"), random.Random(0)
    for _ in range(150):
        for domain, word in ((doomed, WORD), (kept, "durable")):
            text = f"Une fleur {word}. " * chance.randrange(1, 20)
            make_record(domain, f"{chance.random()}{word}", text, keyphrases=[word])
    train(doomed)
    start_job("export", doomed, params={"what": "records", "format": "jsonl", "status": ""})
    run_jobs()
    assert any(name.endswith(".npz") for name in holding(WORD))
    return doomed


def test_a_deleted_domain_is_in_no_file(doomed):
    delete_domain(doomed)
    assert holding(WORD) == set()
    assert Domain.objects.get().records.count() == 150


def test_a_training_that_ends_after_its_domain_was_deleted_leaves_no_model(doomed):
    def delete_once(done, total):
        if done == 150 and Domain.objects.filter(slug="doomed").exists():
            delete_domain(Domain.objects.get(slug="doomed"))

    with pytest.raises(KeycoError, match="doomed has been deleted"):
        train(doomed, delete_once)
    assert holding(WORD) == set()


def test_erasing_that_a_reader_or_a_full_disk_holds_up_is_finished_later(monkeypatch, caplog):
    make_record(domain := make_domain("doomed"), title=WORD)
    sqlite = connection.vendor == "sqlite"
    with closing(sqlite3.connect(connection.settings_dict["NAME"] if sqlite else "")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM sqlite_master").fetchall()
        with monkeypatch.context() as full:
            full.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
            delete_domain(domain)
        erase_deleted()
        assert bool(holding(WORD)) == ("free space" in caplog.text) == sqlite
    erase_deleted()
    assert holding(WORD) == set()


def test_a_deleted_record_is_in_no_file_upload_preview_or_model(domain, run_jobs):
    make_record(domain, "kept", "Une amphore", keyphrases=["Vase"])
    record = make_record(domain, "gone-from-model", f"Une fleur {WORD}", keyphrases=["Vase"])
    train(domain)
    upload = io.BytesIO(b'{"id": "r", "title": "Une fleur %s"}' % WORD.encode())
    start_job("import_records", domain, params={"dry_run": True}, files={"a.jsonl": upload})
    start_job("export", domain, params={"what": "records", "format": "jsonl", "status": ""})
    run_jobs()
    assert any(name.endswith(".npz") for name in holding("gone-from-model"))

    with locked(domain):
        record.delete()
        log_changes(domain, records=["gone-from-model"])
        erase_traces(domain, retrain=True)

    assert holding(WORD) == set()
    assert not any(name.endswith(".npz") for name in holding("gone-from-model"))
    run_jobs()
    assert domain.trainings.get().record_count == 1


def test_a_deleted_records_titles_are_in_no_report(domain, run_jobs):
    def upload(titles, **options):
        rows = "".join(f"{id},{title}\n" for id, title in titles.items())
        files = {"a.csv": io.BytesIO(f"id,title\n{rows}".encode())}
        start_job("import_records", domain, params={"dry_run": False, **options}, files=files)
        run_jobs()

    upload({"1": f"Une fleur {WORD}", "11": "Les amphroes de Gaule"})
    upload({"1": f"Une fleur {WORD}.", "11": "Les amphores de Gaule"})
    upload({"1": "Les haches de bronze"})
    upload({"11": f"Une fleur {WORD}"})
    upload({"1": f"Le calice {WORD}"}, replace=True)
    for number in (5, 1):
        start_job("undo_import", domain, params={"number": number})
        run_jobs()
    assert str(list(domain.jobs.values("result"))).count(WORD) == 7

    delete_record(domain.records.get(identifier="1"))

    assert holding(WORD) == set()
    assert WORD not in str([*domain.imports.values(), *domain.jobs.values()])
    assert domain.imports.get(number=2).report["corrected"] == [
        "1 …",
        "11 “Les amphroes de Gaule” → “Les amphores de Gaule”",
    ]


def test_other_machines_drop_a_deleted_domains_model(
    installation, postgresql_url, stocked_backup, tmp_path
):
    installation.settings = {"DATABASE_URL": postgresql_url, "KEYCO_LEASE_SECONDS": "2"}
    installation.run("restore", stocked_backup)
    other = replace(installation, home=tmp_path / "other")
    server = installation.serve("--no-worker")
    admin = Visitor(server.url).join(server.first_admin_link)
    other.serve("--no-worker")
    assert holding("amphore", other.home)

    assert admin.post("/d/d/settings/delete/", name="d").status == 302

    assert not holding("amphore", installation.home)
    wait_until(lambda: not holding("amphore", other.home), 20)


def test_a_deletion_that_is_broken_off_leaves_no_count_of_deleted_uses(domain, monkeypatch):
    make_record(domain, "old", keyphrases=["Amphore", "Four"])
    begin = ShortTransactions.begin

    def until_the_records_are_gone(transactions):
        if not domain.records.exists():
            raise KeyboardInterrupt
        return begin(transactions)

    with monkeypatch.context() as patch:
        patch.setattr(ShortTransactions, "begin", until_the_records_are_gone)
        with pytest.raises(KeyboardInterrupt):
            delete_domain(domain)
    make_record(domain, "new", keyphrases=["Amphore"])
    assert list(summaries_of(domain).values_list("sort_key", "uses")) == [("amphore", 1)]
