"""Real workers: their signals, and outages of the queue."""

import json
import signal
import sys
from dataclasses import replace

import pytest
import redis

from tests import servers
from tests.indexer.processes import exported_ids, write_records
from tests.servers import wait_until

# keyco, with a chunk that lasts until a signal comes, and then cleans up as it is told to.
WITH_AN_ENDLESS_JOB = """
import os, time
from indexer import cli
cli.prepare_process()
import django
django.setup()
from indexer.services.suggestions import annotating_jobs

def endless(job, progress):
    try:
        os.write(1, b"running\\n")
        time.sleep(300)
    finally:
        os.write(1, b"cleaning up\\n")
        %s

annotating_jobs.run_annotate_chunk = endless
cli.main()
"""


# keyco, with a function that says when it has been called, and goes on once a file exists.
HELD_UP = """
import os, pkgutil, time
from indexer import cli
cli.prepare_process()
import django
django.setup()
module = pkgutil.resolve_name("indexer.services.{module}")
function = module.{function}

def held_up(*arguments, **options):
    os.write(1, b"running\\n")
    while not os.path.exists("{gate}"):
        time.sleep(0.02)
    return function(*arguments, **options)

module.{function} = held_up
cli.main()
"""
START_IMPORT = """
from indexer.services.jobs.scheduling import start_job
files = {"more.jsonl": open("%s", "rb")}
start_job("import_records", Domain.objects.get(), None, {"dry_run": False}, files)
"""


def start_batch(installation, tmp_path, count=3):
    records = write_records(tmp_path / "new.jsonl", count, indexed=False)
    return installation.start("annotate_batch", "d", records, "--queue")


def busy_worker(installation, cleaning_up="pass"):
    return started_worker(installation, WITH_AN_ENDLESS_JOB % cleaning_up)


def held_up_worker(installation, module, function, gate):
    return started_worker(installation, HELD_UP.format(module=module, function=function, gate=gate))


def started_worker(installation, code):
    worker = replace(installation, program=(sys.executable, "-c", code)).start("worker")
    assert worker.stdout.readline() == "running\n"
    return worker


def test_each_stop_signal_unwinds_the_job_and_leaves_it_to_the_next_worker(stocked, tmp_path):
    stocked.settings = {"KEYCO_LEASE_SECONDS": "3600"}
    batch = start_batch(stocked, tmp_path)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As in a shell's background job.
            worker = busy_worker(stocked)
            worker.send_signal(number)
            assert (worker.stdout.read(), worker.wait()) == ("cleaning up\n", 0)
    stocked.start("worker")
    assert (len(batch.stdout.readlines()), batch.wait()) == (3, 0)
    assert "Traceback" not in stocked.log.read_text()


def test_a_worker_stops_though_a_full_disk_hides_the_interruption(stocked, tmp_path):
    start_batch(stocked, tmp_path)
    worker = busy_worker(stocked, "raise OSError(28, 'no room to clean up')")
    worker.terminate()
    assert worker.wait(timeout=60) == 0


@pytest.mark.usefixtures("redis_url")
def test_a_job_that_was_started_while_redis_was_down_runs_when_it_is_back(stocked, tmp_path):
    with servers.redis(tmp_path / "s") as url:
        stocked.settings = {"KEYCO_QUEUE_URL": url}
        stocked.start("worker")
        wait_until(lambda: "Waiting for jobs" in stocked.log.read_text())
    batch = start_batch(stocked, tmp_path)
    wait_until(lambda: "will start late" in stocked.log.read_text())
    wait_until(lambda: "The queue does not answer" in stocked.log.read_text())

    with servers.redis(tmp_path / "s"):
        assert (len(batch.stdout.readlines()), batch.wait()) == (3, 0)
    assert "Traceback" not in stocked.log.read_text()


@pytest.mark.usefixtures("redis_url")
def test_a_batch_is_whole_though_a_restart_of_redis_loses_its_waiting_chunks(stocked, tmp_path):
    gate = tmp_path / "gate"
    with servers.redis(tmp_path / "s") as url:
        stocked.settings = {"KEYCO_QUEUE_URL": url}
        batch = start_batch(stocked, tmp_path, 600)
        held_up_worker(stocked, "suggestions.annotating_jobs", "run_annotate_chunk", gate)
        with redis.from_url(url) as queue:
            wait_until(lambda: sum(map(queue.zcard, queue.scan_iter())) >= 2)

    with servers.redis(tmp_path / "s"):
        gate.touch()
        ids = [json.loads(line)["id"] for line in batch.stdout]
        assert (ids, batch.wait()) == ([f"new{n}" for n in range(600)], 0)
    assert "Traceback" not in stocked.log.read_text()


def test_the_next_worker_completes_an_import_whose_worker_was_killed(on_each_database, tmp_path):
    keyco = on_each_database
    keyco.settings = {**keyco.settings, "KEYCO_LEASE_SECONDS": "2"}
    records = write_records(tmp_path / "more.jsonl", 9, indexed=True)
    keyco.run("shell", "-c", START_IMPORT % records)
    # Its records are stored by then, but it has no report, and has not trained.
    held_up_worker(keyco, "transfer.importing.records", "respell_all", tmp_path / "never").kill()

    keyco.start("worker")

    wait_until(lambda: "ended: done" in keyco.log.read_text())
    assert "lost its worker" in keyco.log.read_text()
    assert len(exported_ids(keyco, "d")) == 14 + 9
    assert keyco.run("undo_import", "d").stdout.startswith("9 removed")
