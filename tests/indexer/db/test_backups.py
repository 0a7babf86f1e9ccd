import gc
import json
import sqlite3
import stat
from contextlib import closing

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection, connections

from benchmarks.installation import Installation
from indexer.data_lock import DataLock
from indexer.models import Domain, Review, StoredKeyphrase
from indexer.services.accounts.tokens import create_token, user_for_token
from indexer.services.db.backups import back_up, restore
from indexer.services.review import drafts, finishing
from indexer.services.review.choices import Choice
from indexer.services.suggestions.training import train
from keyco.progress import silent
from tests.indexer.factories import make_keyphrase, make_record

pytestmark = pytest.mark.django_db(transaction=True)

TEXT = "Les amphores d'un atelier de potiers en Gaule romaine."


@pytest.fixture(autouse=True)
def _only_connection():
    """Close what earlier tests left open, which a restore would take for another process.

    Django gives the main thread a second connection once Playwright's event loop runs in it.
    """
    for each in gc.get_objects():
        if issubclass(type(each), DataLock) and each is not connections["default"]:
            each.inc_thread_sharing()
            each.close()


@pytest.fixture
def backup(domain, manager, tmp_path):
    """A backup of a trained domain with a review, and with an id that was given up."""
    for number, label in enumerate(["Amphore", "Atelier", "Gaule", "<b>\\N\t🏺"] * 3):
        make_record(domain, abstract=f"{TEXT} {number}", keyphrases=[label, "Céramique"])
    train(domain, silent)
    draft = drafts.open_draft(make_record(domain, abstract=TEXT), manager, "learned", [])
    drafts.choose(draft, Choice(label="Potier", verdict="accepted"))
    finishing.finish(draft)
    make_keyphrase(domain, "Supprimé").delete()
    back_up(tmp_path / "first.keyco")
    return tmp_path / "first.keyco"


def contents(backup):
    """Read a backup with plain SQL: each table's rows, by column name, with JSON parsed."""

    def parsed(value):
        return json.loads(value) if isinstance(value, str) and value[:1] in ("[", "{") else value

    with closing(sqlite3.connect(backup)) as database:
        database.row_factory = sqlite3.Row
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            table: [
                {column: parsed(value) for column, value in dict(row).items()}
                for row in database.execute(f"SELECT * FROM {table} ORDER BY 1")
            ]
            for (table,) in tables
            if table.startswith("indexer_") or table == "auth_user"
        }


def answers(run, folder):
    """Return a domain's export and its suggestions for a new record."""
    (folder / "new.jsonl").write_text(json.dumps({"id": "new", "title": TEXT}))
    run("export_records", "d", "--output", folder / "export.jsonl")
    run("annotate_batch", "d", folder / "new.jsonl", "--output", folder / "out.jsonl")
    return (folder / "export.jsonl").read_text(), (folder / "out.jsonl").read_text()


def test_a_restore_brings_back_the_exports_history_and_suggestions(backup, domain, tmp_path):
    before = answers(call_command, tmp_path), list(Review.objects.values())
    assert "Potier" in before[0][0]
    assert "Amphore" in before[0][1]
    make_record(domain, "later", TEXT, keyphrases=["Plus tard"])
    train(domain, silent)
    assert answers(call_command, tmp_path) != before[0]
    call_command("restore", backup, "--replace")
    assert (answers(call_command, tmp_path), list(Review.objects.values())) == before


def test_a_backup_moves_to_postgresql_and_back_unchanged(backup, postgresql_url, tmp_path):
    moved = Installation(tmp_path / "moved", {"DATABASE_URL": postgresql_url})
    moved.run("restore", backup)
    assert answers(moved.run, tmp_path) == answers(call_command, tmp_path)
    moved.run("backup", tmp_path / "second.keyco")
    assert contents(tmp_path / "second.keyco") == contents(backup)
    assert len(contents(backup)["indexer_review"]) == 1

    given_up = make_keyphrase(Domain.objects.get(), "Suivant").pk - 1
    assert not StoredKeyphrase.objects.filter(pk=given_up).exists()
    restore(tmp_path / "second.keyco", replace=True)
    assert make_keyphrase(Domain.objects.get(), "Après").pk > given_up


def test_a_restore_overwrites_nothing_unasked_and_saves_what_it_replaces(manager, tmp_path):
    back_up(tmp_path / "backup")
    User.objects.create_user("later")
    with pytest.raises(CommandError, match="holds data: add --replace"):
        call_command("restore", tmp_path / "backup")
    assert User.objects.count() == 2
    saved = restore(tmp_path / "backup", replace=True)
    assert User.objects.count() == 1
    restore(saved, replace=True)
    assert User.objects.count() == 2


@pytest.mark.parametrize("kept", [0, 0.001, 0.5, 0.999, 0.999999])
def test_a_backup_that_was_cut_short_is_refused_and_nothing_changes(manager, tmp_path, kept):
    path = tmp_path / "backup"
    back_up(path)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(CommandError, match="not a keyco backup, or is damaged"):
        call_command("restore", path, "--replace")
    assert User.objects.get() == manager


def test_a_backup_from_a_newer_version_is_refused(manager, tmp_path):
    back_up(tmp_path / "backup")
    with closing(sqlite3.connect(tmp_path / "backup")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (999, 'indexer', '9999_next', '')")
    with pytest.raises(CommandError, match="newer keyco"):
        call_command("restore", tmp_path / "backup", "--replace")


def test_a_backup_is_private_and_lets_nobody_in(manager, client, tmp_path):
    client.force_login(manager)
    token, session = create_token(manager), Session.objects.get().session_key
    back_up(path := tmp_path / "backup")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert not any(secret.encode() in path.read_bytes() for secret in (token, session))
    restore(path, replace=True)
    assert user_for_token(token) == manager


def test_an_empty_installation_does_not_overwrite_a_backup(tmp_path):
    (path := tmp_path / "backup").write_text("last night's")
    with pytest.raises(CommandError, match="nothing to back up"):
        call_command("backup", path)
    assert path.read_text() == "last night's"


def test_a_damaged_database_is_set_aside_and_an_upgrade_is_backed_up_first(
    manager, installation, tmp_path
):
    back_up(tmp_path / "backup")
    connection.close()
    installation.home.mkdir()
    (installation.home / "keyco.sqlite3").write_text("no longer a database, " * 100)
    assert "damaged" in installation.run("restore", tmp_path / "backup", check=False).stderr
    installation.run("restore", tmp_path / "backup", "--replace")
    [damaged] = installation.home.glob("backups/before-restore-*.keyco")
    assert damaged.read_text().startswith("no longer")

    installation.run("migrate", "sessions", "zero", "--skip-checks")
    installation.run("create_token", "manager")
    [older] = installation.home.glob("backups/before-upgrade-*")
    assert contents(older) == contents(tmp_path / "backup")
    restore(older, replace=True)
    assert (User.objects.get(), Session.objects.count()) == (manager, 0)
