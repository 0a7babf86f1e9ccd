import secrets
import shutil

import psycopg
import pytest

from benchmarks.installation import Installation
from indexer.models import Role
from indexer.services.access import set_role
from tests import servers
from tests.indexer.factories import make_domain


@pytest.fixture
def domain(db):
    return make_domain()


@pytest.fixture
def manager(domain, django_user_model):
    user = django_user_model.objects.create_user("manager", password="the manager's password")
    set_role(user, domain, Role.MANAGER)
    return user


@pytest.fixture(scope="session")
def postgresql_server():
    if not servers.postgresql_programs():
        pytest.skip("PostgreSQL is not installed")
    with servers.postgresql() as url:
        yield url


@pytest.fixture
def postgresql_url(postgresql_server):
    """The URL of an empty database."""
    name = f"keyco_{secrets.token_hex(4)}"
    with psycopg.connect(f"{postgresql_server}postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgresql_server + name


@pytest.fixture
def redis_url():
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    with servers.redis() as url:
        yield url


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path / "home") as installation:
        yield installation
