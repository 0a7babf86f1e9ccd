import io
import json
import shutil
from dataclasses import dataclass
from itertools import count

import pytest
from django.core.management import CommandError, call_command
from django.utils import translation

from benchmarks.installation import Installation
from indexer.models import Role
from indexer.services.accounts.access import set_role
from tests import servers
from tests.indexer.desk import Desk
from tests.indexer.factories import make_domain
from tests.indexer.processes import write_records


@dataclass
class Run:
    out: str
    err: str
    error: str
    """The line that the command failed with, if it did."""

    @property
    def counts(self):
        return self.out.partition("\n")[0]

    @property
    def lines(self):
        assert not self.error
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def english_afterwards():
    """A request leaves its language active in the test's thread."""
    yield
    translation.deactivate()


@pytest.fixture
def keyco(db, capsys):
    """Return a function that runs a command."""

    def run(*arguments):
        out, err, error = io.StringIO(), io.StringIO(), ""
        try:
            call_command(*map(str, arguments), stdout=out, stderr=err, verbosity=0)
        except CommandError as failure:
            error = str(failure)
        return Run(out.getvalue() + capsys.readouterr().out, err.getvalue(), error)

    return run


@pytest.fixture
def untrained(monkeypatch):
    """Leave out the training that ends an import, which has tests of its own."""
    monkeypatch.setattr(
        "indexer.services.transfer.importing.transactions.leave_trained", lambda *_: None
    )


@pytest.fixture
def write(tmp_path):
    numbers = count(1)

    def write_file(extension, text):
        path = tmp_path / f"{next(numbers)}.{extension}"
        path.write_text(text, encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def dump(write):
    """Return a function that writes JSON Lines. A record is its keyphrases, or all its fields."""

    def write_dump(**records):
        lines = [
            {"id": key, "title": f"Notice {key}", "language": "fr"}
            | (value if isinstance(value, dict) else {"keyphrases": value})
            for key, value in records.items()
        ]
        return write("jsonl", "".join(json.dumps(line) + "\n" for line in lines))

    return write_dump


@pytest.fixture
def thesaurus(write):
    """Return a function that writes SKOS. A concept is its label, then any further Turtle."""

    def write_thesaurus(**concepts):
        lines = [
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .",
            "@prefix owl: <http://www.w3.org/2002/07/owl#> .",
            "@prefix dct: <http://purl.org/dc/terms/> .",
            "@prefix : <http://example.org/> .",
        ]
        for name, concept in concepts.items():
            label, _, rest = concept.partition(";")
            lines.append(f':{name} a skos:Concept; skos:prefLabel "{label}"@fr; {rest} .')
        return write("ttl", "\n".join(lines))

    return write_thesaurus


@pytest.fixture
def domain(db):
    return make_domain("d", name="Archéologie")


@pytest.fixture
def manager(domain, django_user_model):
    user = django_user_model.objects.create_user("manager", password="the manager's password")
    set_role(user, domain, Role.MANAGER)
    return user


@pytest.fixture
def postgresql_url(postgresql_server):
    """The URL of an empty database."""
    return servers.new_database(postgresql_server)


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


@pytest.fixture(scope="session")
def stocked_backup(tmp_path_factory):
    """A backup of the domain `d`, with 14 indexed records. Its data folder lies beside it."""
    folder = tmp_path_factory.mktemp("stocked")
    keyco = Installation(folder / "home")
    keyco.run("import_records", "d", write_records(folder / "old.jsonl", 14, indexed=True))
    keyco.run("backup", folder / "backup")
    return folder / "backup"


@pytest.fixture
def stocked(installation, stocked_backup):
    shutil.copytree(stocked_backup.with_name("home"), installation.home)
    return installation


@pytest.fixture(params=["sqlite", "postgresql"])
def on_each_database(request, installation, stocked_backup):
    """An installation with the data of `stocked`."""
    if request.param == "sqlite":
        return request.getfixturevalue("stocked")
    installation.settings = {"DATABASE_URL": request.getfixturevalue("postgresql_url")}
    installation.run("restore", stocked_backup)
    return installation


@pytest.fixture
def anne(domain):
    return Desk(domain, "anne")


@pytest.fixture
def bruno(domain):
    return Desk(domain, "bruno")


@pytest.fixture
def as_manager(client, manager):
    """A client that is signed in as the domain's manager."""
    client.force_login(manager, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def finish(as_manager, run_jobs):
    """Return a function that posts a form which starts a job, and gives the job's last page."""

    def post(address, **data):
        response = as_manager.post(address, data)
        run_jobs()
        return as_manager.get(response.url).content.decode()

    return post
