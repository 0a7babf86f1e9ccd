"""PostgreSQL's work must follow the size of the job, whatever its planner's statistics say."""

import json
import sys
from pathlib import Path

import psycopg
import pytest

from benchmarks.installation import Installation
from tests.indexer.db.workload import LARGE, SMALL, STATISTICS

# Linear work grows 4 times and quadratic work 16 times. Indexes also grow deeper.
GROWTH = 1.4 * LARGE / SMALL
# The two sizes may get different plans, one of which passes over a table once or twice more.
PASSES = 5 * LARGE
# Growth hides a plan that is bad at the small size alone. The dearest import needs about 320.
WORK_PER_RECORD = 500
# This needs about 560, since each row is checked against every table that may refer to it.
DEARER = {"delete the domain": 750}


@pytest.mark.parametrize("statistics", STATISTICS)
def test_work_grows_no_faster_than_the_domain(statistics, postgresql_url, tmp_path):
    with psycopg.connect(postgresql_url) as connection:
        assert connection.execute("SHOW autovacuum").fetchone() == ("off",)
    settings = {"DATABASE_URL": postgresql_url, "PYTHONPATH": str(Path(__file__).parents[3])}
    program = (sys.executable, "-m", "tests.indexer.db.workload")
    work = json.loads(Installation(tmp_path / "home", settings, program).run(statistics).stdout)

    assert work["import records"][0] > SMALL
    assert "page queue" in work
    excessive = {
        step: (small, large)
        for step, (small, large) in work.items()
        if large > GROWTH * small + PASSES
        or max(small / SMALL, large / LARGE) > DEARER.get(step, WORK_PER_RECORD)
    }
    assert excessive == {}
