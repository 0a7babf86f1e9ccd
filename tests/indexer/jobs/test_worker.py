"""Real workers: their signals, and outages of the queue."""

import signal
import sys
from dataclasses import replace

import pytest

from tests import servers
from tests.indexer.processes import write_records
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


def start_batch(installation, tmp_path):
    records = write_records(tmp_path / "new.jsonl", 3, indexed=False)
    return installation.start("annotate_batch", "d", records, "--queue")


def busy_worker(installation, cleaning_up="pass"):
    program = sys.executable, "-c", WITH_AN_ENDLESS_JOB % cleaning_up
    worker = replace(installation, program=program).start("worker")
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
