import pytest

from tests.indexer.upkeep.ports import ports_domain


@pytest.fixture
def domain(db):
    return ports_domain()
