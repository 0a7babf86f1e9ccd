import pytest

from keyco.evaluation import forecast
from tests.indexer.desk import pottery_domain


@pytest.fixture
def domain(db):
    return pottery_domain()


@pytest.fixture
def large_enough(monkeypatch):
    """Let the four indexed records of the small domain do for a forecast."""
    monkeypatch.setattr(forecast, "MIN_RECORDS", 4)
    monkeypatch.setattr(forecast, "MIN_PASSING", 2)
    monkeypatch.setattr("indexer.views.automatic.MIN_RECORDS", 4)
