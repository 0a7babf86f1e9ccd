"""Deliveries by real processes: killed, side by side, on a full disk and into pipes."""

import json
import select

import pytest

from tests.indexer.processes import with_file_size_limit

DELIVER = "export_records", "d", "--undelivered"
# Of the 14 records in `stocked`, these carry Amphore.
CHANGED = ["old0", "old7"]


def ids(text):
    return [json.loads(line)["id"] for line in text.splitlines()]


@pytest.fixture
def rename(tmp_path):
    """Return a function that makes Amphore a concept with this label."""

    def rename(installation, label):
        path = tmp_path / "thesaurus.tsv"
        path.write_text(f"<http://example.org/a>\t{label}\n")
        installation.run("import_vocabulary", "d", path)

    return rename


def held_at_output(installation):
    """Start a delivery, and return it once it has written into a pipe that nobody reads."""
    process = installation.start(*DELIVER)
    assert select.select([process.stdout], [], [], 120)[0]
    return process


def test_a_delivery_counts_only_once_its_reader_has_it(on_each_database, rename, tmp_path):
    keyco = on_each_database
    rename(keyco, "Amphore")

    killed = held_at_output(keyco)
    killed.kill()
    killed.wait()
    unread = held_at_output(keyco)
    unread.stdout.close()
    assert unread.wait() == 1
    assert "nothing is delivered" in keyco.log.read_text()
    keyco.processes.remove(unread)

    first = held_at_output(keyco)
    rename(keyco, "Jarre")
    impatient = "import indexer.services.db.delivery_lock as lock; lock.PATIENCE_SECONDS = 0"
    rival = (
        f"{impatient}; from django.core.management import call_command; call_command(*{DELIVER})"
    )
    assert (
        "another delivery of d is under way" in keyco.run("shell", "-c", rival, check=False).stderr
    )
    text = first.communicate()[0]
    keyco.processes.remove(first)
    assert (first.returncode, ids(text), text.count('["Amphore"]')) == (0, CHANGED, 2)

    second = keyco.run(*DELIVER)
    assert (ids(second.stdout), second.stdout.count('["Jarre"]')) == (CHANGED, 2)
    assert "That is delivery 2." in second.stderr


def test_a_full_disk_delivers_nothing_and_a_backup_keeps_what_is_delivered(
    stocked, rename, tmp_path
):
    rename(stocked, "Amphore")
    output = "--output", tmp_path / "out.jsonl"
    assert with_file_size_limit(stocked, 100).run(*DELIVER, *output, check=False).returncode == 1
    assert not output[1].exists()
    stocked.run(*DELIVER, *output)
    assert ids(output[1].read_text()) == CHANGED

    stocked.run("backup", tmp_path / "backup")
    stocked.home = tmp_path / "elsewhere"
    stocked.run("restore", tmp_path / "backup")
    assert "stays as it was" in stocked.run(*DELIVER, *output).stderr
    rename(stocked, "Jarre")
    assert "records of delivery 1" in stocked.run(*DELIVER, *output).stderr
