from types import SimpleNamespace

import pytest
from django.db import connection

from indexer.services.db import locking
from tests.indexer.desk import pottery_domain


@pytest.mark.parametrize(("between", "pause"), [(0, 3), (1, 2), (5, 0)])
def test_long_work_leaves_sqlite_free_for_as_long_as_it_held_it(db, monkeypatch, between, pause):
    transactions = locking.ShortTransactions(pottery_domain())
    now, pauses = 100, []
    clock = SimpleNamespace(monotonic=lambda: now, sleep=pauses.append)
    monkeypatch.setattr(locking, "time", clock)
    with transactions.begin():
        now += 3
    now += between
    with transactions.begin():
        assert pauses == [0, pause if connection.vendor == "sqlite" else 0]
