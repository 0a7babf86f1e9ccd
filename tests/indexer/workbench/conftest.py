import pytest

from tests.indexer.workbench.desk import Desk, pottery_domain


@pytest.fixture
def domain(db):
    return pottery_domain()


@pytest.fixture
def anne(domain):
    return Desk(domain, "anne")


@pytest.fixture
def bruno(domain):
    return Desk(domain, "bruno")
