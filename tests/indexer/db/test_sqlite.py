import threading
import time
from contextlib import ExitStack, closing

import pytest
from django.db.utils import ConnectionHandler, OperationalError

from indexer.environment import sqlite_database
from indexer.sqlite.turns import turn

pytestmark = pytest.mark.django_db


@pytest.fixture
def connections(tmp_path):
    """Each thread's connection to a database with the settings used in service."""
    handler = ConnectionHandler({"default": sqlite_database(tmp_path / "database")})
    with closing(handler["default"]):
        yield handler


def test_commits_are_on_disk_when_acknowledged_and_readers_do_not_wait(connections):
    with connections["default"].cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
        assert cursor.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_the_database_is_private_whatever_its_folder(connections, tmp_path):
    connections["default"].cursor().execute("CREATE TABLE secret (text)")
    modes = {(tmp_path / name).stat().st_mode & 0o777 for name in ("database", "database-wal")}
    assert modes == {0o600}


@pytest.mark.parametrize("in_a_transaction", [True, False])
def test_a_writer_that_never_pauses_lets_a_waiting_one_in(connections, in_a_transaction):
    connections["default"].cursor().execute("CREATE TABLE claim (record)")

    def write(meanwhile):
        connections["default"].ensure_connection()
        connections["default"]._start_transaction_under_autocommit()
        meanwhile()
        connections["default"].commit()

    def indexer():
        with closing(connections["default"]):
            if in_a_transaction:
                write(served.set)
            else:
                connections["default"].cursor().execute("INSERT INTO claim VALUES (1)")
                served.set()

    served, waiting = threading.Event(), threading.Thread(target=indexer)
    write(lambda: (waiting.start(), time.sleep(0.05)))
    for _ in range(10):
        write(lambda: served.is_set() or time.sleep(0.05))
    in_time = served.is_set()
    waiting.join()
    assert in_time


def test_a_writer_whose_timeout_passed_in_the_line_does_not_start_another(connections):
    database = connections["default"]
    database.cursor().execute("CREATE TABLE claim (record)")
    database.settings_dict["OPTIONS"]["timeout"] = 0.05
    with ExitStack() as ahead:
        ahead.enter_context(turn(database.settings_dict))
        threading.Timer(0.5, ahead.close).start()
        with pytest.raises(OperationalError, match="locked"):
            database.cursor().execute("INSERT INTO claim VALUES (1)")
