"""A restore and every other process keep out of each other's way, on both databases."""

from dataclasses import replace

import pytest

from tests.indexer.processes import exported_ids, held_at_input, records_text
from tests.servers import wait_until

IN_USE = "another keyco process is using the data"
OLD = {f"old{number}" for number in range(14)}


@pytest.fixture
def restorer(on_each_database, tmp_path):
    """With PostgreSQL this is another machine: the two share nothing but the database."""
    if on_each_database.settings:
        return replace(on_each_database, home=tmp_path / "elsewhere")
    return on_each_database


def test_a_restore_is_refused_beside_a_command_a_worker_and_an_idle_server(
    on_each_database, restorer, stocked_backup, tmp_path
):
    keyco = on_each_database

    def worker():
        process = keyco.start("worker")
        wait_until(lambda: "Waiting for jobs" in keyco.log.read_text())
        return process

    def refused():
        done = restorer.run("restore", stocked_backup, "--replace", check=False)
        [line] = done.stderr.splitlines()
        return done.returncode == 1 and IN_USE in line

    with held_at_input(keyco, tmp_path / "new.jsonl", "import_records", "d") as (process, pipe):
        assert refused()
        pipe.write(records_text("new", 1, indexed=False).encode())
    assert process.wait() == 0

    for start in (worker, lambda: keyco.serve("--no-worker").process):
        process = start()
        assert refused()
        process.kill()
        process.wait()
    assert exported_ids(keyco, "d") == OLD | {"new0"}
    assert not (restorer.home / "backups").exists()

    restorer.run("restore", stocked_backup, "--replace")
    assert exported_ids(keyco, "d") == OLD


def test_nothing_starts_while_a_restore_runs(on_each_database, restorer, stocked_backup, tmp_path):
    keyco = on_each_database
    with held_at_input(restorer, tmp_path / "backup", "restore", "--replace") as (process, pipe):
        for command in (["train", "d"], ["serve", "--port", "0"], ["migrate", "--skip-checks"]):
            [line] = keyco.run(*command, check=False).stderr.splitlines()
            assert "a restore is replacing the data" in line
        assert keyco.run("restore", stocked_backup, "--replace", check=False).returncode == 1
        pipe.write(stocked_backup.read_bytes())
    assert process.wait() == 0
    assert exported_ids(keyco, "d") == OLD
