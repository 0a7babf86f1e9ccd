"""Full and read-only disks, with real processes."""

import errno
import gzip
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import psycopg
import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.db.utils import ConnectionHandler

from benchmarks.installation import Installation, Visitor
from indexer.environment import sqlite_database
from indexer.management.base import output_file
from indexer.models import Job
from keyco.errors import KeycoError
from tests.indexer.processes import (
    exported_ids,
    files_in,
    messages,
    read_only,
    with_file_size_limit,
    write_records,
)
from tests.servers import wait_until

# Less than the index of SQLite's log takes; and enough for that, but not for much data.
NO_ROOM, LITTLE_ROOM = 30_000, 100_000


def failure(installation, *arguments):
    # In bytes, which keeps the carriage returns by which a progress bar erases itself.
    command, environment = [*installation.program, *arguments], installation.environment()
    done = subprocess.run(command, env=environment, capture_output=True, timeout=120)
    [line] = messages(done.stderr.decode())
    assert done.returncode == 1
    return line


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_command_that_must_write_names_the_data_folder_and_leaves_nothing(
    stocked, stocked_backup, tmp_path, fault
):
    records = write_records(tmp_path / "new.jsonl", 3, indexed=False)
    stocked.run("import_records", "d", records)
    before = files_in(stocked)
    commands = [
        ["import_records", "d", records],
        ["annotate_batch", "d"],
        ["serve", "--port", "0"],
        ["worker"],
        ["restore", stocked_backup, "--replace"],
    ]
    if fault == "full":
        lines = [failure(with_file_size_limit(stocked, NO_ROOM), *each) for each in commands]
    else:
        with read_only(stocked) as keyco:
            lines = [failure(keyco, *each) for each in commands]
    assert [line for line in lines if str(stocked.home) not in line] == []
    assert files_in(stocked) == before


def test_a_disk_that_fills_during_an_import_is_named_and_a_rerun_completes_it(stocked, tmp_path):
    records = write_records(tmp_path / "new.jsonl", 1500, indexed=False)
    before = files_in(stocked)
    line = failure(with_file_size_limit(stocked, LITTLE_ROOM), "import_records", "d", records)
    assert f"{stocked.home}/keyco.sqlite3 can't be written" in line
    # SQLite's log stays if it holds commits for which the database file has no room.
    log = {stocked.home / f"keyco.sqlite3-{suffix}" for suffix in ("wal", "shm")}
    assert files_in(stocked) - log == before
    stocked.run("import_records", "d", records)
    assert len(exported_ids(stocked, "d")) == 14 + 1500
    assert not log & files_in(stocked)


def test_a_full_temporary_folder_is_named_and_not_taken_for_a_damaged_archive(stocked, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    keyco = with_file_size_limit(replace(stocked, settings={"TMPDIR": str(temporary)}), LITTLE_ROOM)
    plain = write_records(tmp_path / "new.jsonl", 9000, indexed=False)
    (packed := tmp_path / "new.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    for path in (plain, packed):
        assert f"{temporary} can't take" in failure(keyco, "import_records", "d", path)
    assert not any(temporary.iterdir())


def test_a_full_destination_is_named_and_keeps_its_earlier_file(on_each_database, tmp_path):
    (folder := tmp_path / "out").mkdir()
    records = write_records(tmp_path / "new.jsonl", 600, indexed=False)
    keyco = with_file_size_limit(on_each_database, LITTLE_ROOM)
    on_each_database.run("annotate_batch", "d", write_records(tmp_path / "a", 1, indexed=False))
    (path := folder / "file").write_text("last night's")
    for command in (["backup"], ["annotate_batch", "d", records, "--output"]):
        assert str(path) in failure(keyco, *command, path)
        assert [(each, each.read_text()) for each in folder.iterdir()] == [(path, "last night's")]


@pytest.mark.parametrize("command", [["export_records", "d"], ["evaluate", "d"]])
def test_a_full_standard_output_is_named(stocked, command):
    full = replace(stocked, program=("sh", "-c", 'exec "$@" >/dev/full', "sh", *stocked.program))
    assert "standard output: No space left" in failure(full, *command)


def test_an_export_works_on_a_full_disk(stocked):
    before = files_in(stocked)
    assert len(exported_ids(with_file_size_limit(stocked, NO_ROOM), "d")) == 14
    assert files_in(stocked) == before


@pytest.mark.parametrize("left_by_a_kill", [[], ["-wal"], ["-wal", "-shm"]])
def test_a_backup_and_an_export_of_a_read_only_folder_hold_the_last_commit(
    stocked, tmp_path, left_by_a_kill
):
    database = stocked.home / "keyco.sqlite3"
    script = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1], isolation_level=None); "
        "db.execute(\"UPDATE indexer_record SET identifier = 'last' WHERE identifier = 'old0'\"); "
    )
    ending = "os._exit(0)" if left_by_a_kill else "db.close()"
    subprocess.run([sys.executable, "-c", script + ending, database], check=True)
    if left_by_a_kill == ["-wal"]:
        database.with_name("keyco.sqlite3-shm").unlink()
    with read_only(stocked) as keyco:
        assert "last" in exported_ids(keyco, "d")
        keyco.run("backup", tmp_path / "backup")
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        assert ("last",) in backup.execute("SELECT identifier FROM indexer_record").fetchall()


def test_a_read_without_locks_is_refused_if_a_writer_comes(db, tmp_path):
    with closing(sqlite3.connect(tmp_path / "database", isolation_level=None)) as writer:
        writer.execute("CREATE TABLE notes (text)")
        reader = ConnectionHandler({"default": sqlite_database(tmp_path / "database")})["default"]
        reader.connection = reader._open_unlocked(reader.get_connection_params())
        reader.cursor().execute("SELECT * FROM notes").close()
        writer.execute("INSERT INTO notes VALUES (zeroblob(10000))")
    with closing(reader), pytest.raises(KeycoError, match="changed while it was being read"):
        reader.cursor().execute("SELECT * FROM notes").close()


def test_a_read_only_postgresql_is_named_and_can_be_backed_up(
    installation, postgresql_url, stocked_backup, tmp_path
):
    installation.settings, name = {"DATABASE_URL": postgresql_url}, postgresql_url.split("/")[-1]
    installation.run("restore", stocked_backup)
    with psycopg.connect(postgresql_url, autocommit=True) as database:
        database.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    assert f"the database {name} can't be written" in failure(installation, "train", "d")
    installation.run("backup", tmp_path / "backup")
    copy = Installation(tmp_path / "copy")
    copy.run("restore", tmp_path / "backup")
    assert len(exported_ids(copy, "d")) == 14


def test_a_server_on_a_full_disk_says_so_and_carries_on_when_there_is_room(stocked):
    server = stocked.serve("--no-worker")
    admin = Visitor(server.url).join(server.first_admin_link)
    token = stocked.run("create_token", "admin").stdout.strip()
    limit = ["prlimit", "--pid", str(server.process.pid)]
    subprocess.run([*limit, f"--fsize={NO_ROOM}:"], check=True)

    refused = admin.post("/domains/new/", name="Chimie", slug="chimie", language="fr")

    assert (refused.status, "disk is full" in refused.text) == (507, True)
    assert str(stocked.home) not in refused.text
    learnt = admin.send(
        "POST",
        "/v1/projects/d/learn",
        b'[{"text": "Une amphore", "subjects": [{"uri": "urn:x:vase", "label": "Vase"}]}]',
        {"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
    )
    assert (learnt.status, "disk is full" in learnt.text) == (507, True)
    assert f"{stocked.home}/keyco.sqlite3 can't be written" in stocked.log.read_text()
    assert "Traceback" not in stocked.log.read_text()
    assert admin.get("/d/d/records/").status == 200
    subprocess.run([*limit, "--fsize=unlimited:"], check=True)
    assert admin.post("/domains/new/", name="Chimie", slug="chimie", language="fr").status == 302


def test_a_job_that_finds_the_disk_full_says_so(stocked, tmp_path):
    stocked.run("import_records", "d", write_records(tmp_path / "new.jsonl", 1500, indexed=False))
    server = stocked.serve("--no-worker")
    admin = Visitor(server.url).join(server.first_admin_link)
    job = admin.post("/d/d/export/records/", format="jsonl").location
    with_file_size_limit(stocked, 200_000).start("worker")
    wait_until(lambda: "disk is full" in admin.get(job).text)
    assert "Traceback" not in stocked.log.read_text()


def test_an_upload_that_would_fill_the_disk_is_refused_before_it_does(as_manager, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1500))
    as_manager.raise_request_exception = False
    statuses = [
        as_manager.post("/d/d/import/records/", {"uploads": ContentFile(b"x" * size, "a.csv")})
        for size in (1000, 10)
    ]
    # PostgreSQL's disk can't be seen from here.
    first = 507 if connection.vendor == "sqlite" else 302
    assert [each.status_code for each in statuses] == [first, 302]
    assert not Job.objects.filter(status=Job.Status.PREPARING).exists()


def test_an_output_is_whole_where_files_must_have_names(tmp_path, monkeypatch):
    def no_unnamed_files(path, flags, *rest, open=os.open):
        if flags & os.O_TMPFILE == os.O_TMPFILE:
            raise OSError(errno.EOPNOTSUPP, "as on a network share")
        return open(path, flags, *rest)

    monkeypatch.setattr(os, "open", no_unnamed_files)
    abandoned, in_use = (tmp_path / f".keyco-{digit * 12}.part" for digit in "01")
    for path in (abandoned, in_use):
        path.touch()
    os.utime(abandoned, (0, 0))
    with output_file(tmp_path / "out") as file:
        file.write(b"whole")
        assert not (tmp_path / "out").exists()
    assert set(tmp_path.iterdir()) == {tmp_path / "out", in_use}
    assert (tmp_path / "out").read_bytes() == b"whole"
