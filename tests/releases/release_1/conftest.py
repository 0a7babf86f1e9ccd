"""Release 1's installation, opened once in each of the four ways in which its data can arrive."""

import shutil
import tarfile
from functools import cache, partial
from pathlib import Path

import psycopg
import pytest

from benchmarks.installation import Installation
from tests import servers
from tests.releases.site import SignedIn, call_api

PASSWORD = "a password of release 1"


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """The folder of what `write.py` archived."""
    folder = tmp_path_factory.mktemp("frozen")
    with tarfile.open(Path(__file__).with_name("frozen.tar.xz")) as archive:
        for member in archive:
            if member.isfile():
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture(
    scope="module",
    params=["sqlite-folder", "sqlite-backup", "postgresql-folder", "postgresql-backup"],
)
def installation(request, frozen, tmp_path_factory):
    database, origin = request.param.split("-")
    home, settings = tmp_path_factory.mktemp(request.param) / "home", {"TZ": "UTC"}
    if database == "postgresql":
        server = request.getfixturevalue("postgresql_server")
        settings["DATABASE_URL"] = servers.new_database(server)
    with Installation(home, settings) as installation:
        if origin == "backup":
            installation.run("restore", frozen / "backup.keyco")
        elif database == "sqlite":
            shutil.copytree(frozen / "home", home)
        else:
            shutil.copytree(frozen / "home", home, ignore=shutil.ignore_patterns("keyco.sqlite3*"))
            with psycopg.connect(settings["DATABASE_URL"]) as connection:
                connection.execute((frozen / "postgresql.sql").read_bytes())
        yield installation


@pytest.fixture(scope="module")
def exported(installation, frozen):
    """The folder of today's exports, named like release 1's `answers`."""
    folder = installation.home.parent
    for answer in (frozen / "answers").iterdir():
        domain, name = answer.name.split(".", 1)
        output = ["--output", folder / answer.name]
        if name == "ttl":
            installation.run("export_vocabulary", domain, *output)
        elif name != "suggestions.jsonl":
            # TEI and UNIMARC refuse the records that came in another format.
            check = name not in ("tei", "unimarc")
            installation.run("export_records", domain, "--format", name, *output, check=check)
    return folder


@pytest.fixture(scope="module")
def site(installation, exported):
    """The site's address. The exports come first, since some tests go on with the work."""
    return installation.serve().url


@pytest.fixture(scope="module")
def user(site):
    """Return a function that signs a user in, once."""
    return cache(lambda username: SignedIn(site, username, PASSWORD))


@pytest.fixture(scope="module")
def api(site, frozen):
    """Return a function that calls the API with the indexer's token."""
    return partial(call_api, site, (frozen / "token").read_text())
