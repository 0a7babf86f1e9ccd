import pytest

from indexer.services.transfer.importing import spool


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(spool, "_ROWS_PER_BATCH", 1)
