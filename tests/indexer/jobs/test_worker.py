import signal

import pytest
from django.core.management import call_command

from indexer import tasks
from indexer.management.signals import interrupt_on_signals


@pytest.fixture
def _handlers():
    before = {
        each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    }
    interrupt_on_signals()
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.usefixtures("_handlers", "transactional_db")
def test_a_worker_stops_though_a_full_disk_hides_the_interruption(monkeypatch):
    rounds = []

    def interrupted_on_a_full_disk():
        rounds.append("round")
        assert len(rounds) == 1
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            raise OSError("no room to clean up")

    monkeypatch.setattr(tasks, "run_waiting_jobs", interrupted_on_a_full_disk)
    monkeypatch.setattr(tasks, "SWEEP_SECONDS", 0)

    call_command("worker")

    assert rounds == ["round"]
