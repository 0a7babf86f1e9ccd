import pytest

from tests.indexer.factories import archaeology_domain


@pytest.fixture
def domain(db):
    return archaeology_domain()
