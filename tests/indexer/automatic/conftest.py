import pytest

from tests.indexer.desk import pottery_domain


@pytest.fixture
def domain(db):
    return pottery_domain()
