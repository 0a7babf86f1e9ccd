import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from tests import servers

ROOT = Path(__file__).resolve().parent.parent
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}

# These need the extra `encoder`. Named on the command line, as `.ci/run` does, they always run.
collect_ignore = [] if find_spec("sentence_transformers") else ["indexer/encoders"]

hypothesis_settings.register_profile("keyco", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("keyco")


@pytest.fixture(scope="session")
def shared_data():
    path = Path(os.environ.get("KEYCO_DATA") or ROOT.parent / "shared").resolve()
    if not (path / "corpora").is_dir():
        pytest.skip(f"no corpora in {path}: set KEYCO_DATA")
    return path


@pytest.fixture(scope="session")
def postgresql_server():
    if not servers.postgresql_programs():
        pytest.skip("PostgreSQL is not installed")
    with servers.postgresql() as url:
        yield url


@pytest.fixture
def run_jobs(db):
    """A function that runs every waiting job in the test's own thread."""
    from tests.indexer.working import run_waiting_jobs

    return run_waiting_jobs


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that touch the database, so that `-m database` can repeat them."""
    for item in items:
        if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


def fail_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report
