"""`annotate_batch --jobs 2` ends soon and leaves nothing, whatever stops it."""

import gzip
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from tests.indexer.processes import messages, records_text, running_in_group
from tests.servers import wait_until

SECONDS = 15


@pytest.fixture
def batch(stocked, tmp_path):
    """Start a long batch in a process group of its own, as a shell does, and check its end."""
    records, folder = tmp_path / "new.jsonl.gz", tmp_path / "out"
    records.write_bytes(gzip.compress(records_text("new", 60_000, indexed=False).encode(), 1))
    folder.mkdir()

    @contextmanager
    def start(status, lines, program=stocked.program):
        process = subprocess.Popen(
            [*program, "annotate_batch", "d", records, "--jobs=2", "--output", folder / "out"],
            env=stocked.environment() | {"TMPDIR": str(folder)},
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            yield process
            stderr = process.communicate(timeout=SECONDS)[1].decode()
            wait_until(lambda: not running_in_group(process.pid), SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        assert (process.returncode, messages(stderr)) == (status, lines)
        assert list(folder.iterdir()) == []

    return start


def workers_at_work(process):
    """Wait for the first results, and return the ids of the forked processes."""
    wait_until(lambda: len(running_in_group(process.pid)) == 3)
    time.sleep(0.7)
    return sorted(set(running_in_group(process.pid)) - {process.pid})


@pytest.mark.parametrize(("which", "number"), [(0, signal.SIGKILL), (1, signal.SIGTERM)])
def test_a_killed_worker_ends_the_batch(batch, which, number):
    line = "CommandError: a process of the batch was killed, perhaps for lack of memory"
    with batch(1, [line]) as process:
        os.kill(workers_at_work(process)[which], number)


@pytest.mark.parametrize("times", [1, 2, 100])
def test_ctrl_c_ends_the_batch_however_often_it_is_pressed(batch, times):
    with batch(130, ["Interrupted."]) as process:
        workers_at_work(process)
        for _ in range(times):
            os.killpg(process.pid, signal.SIGINT)
            time.sleep(0.002)


@pytest.mark.parametrize("moment", ["before", "after_in_parent", "after_in_child"])
def test_ctrl_c_during_a_fork_is_not_lost(batch, moment):
    script = (
        "import os, signal; from indexer.cli import main; "
        f"os.register_at_fork({moment}=lambda: os.killpg(0, signal.SIGINT)); main()"
    )
    with batch(130, ["Interrupted."], (sys.executable, "-c", script)):
        pass


def test_a_killed_parent_takes_its_workers_and_its_files_along(batch):
    with batch(-signal.SIGKILL, []) as process:
        workers_at_work(process)
        process.kill()
