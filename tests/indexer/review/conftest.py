import pytest

from indexer.models import Role
from tests.indexer.desk import Desk, pottery_domain


@pytest.fixture
def domain(db):
    return pottery_domain()


@pytest.fixture
def tom(domain):
    return Desk(domain, "tom", Role.TRAINEE)


@pytest.fixture
def maud(domain):
    return Desk(domain, "maud", Role.MANAGER)
