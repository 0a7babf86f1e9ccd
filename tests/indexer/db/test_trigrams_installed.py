"""The trigram index in whole installations, on both databases."""

import secrets
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import psycopg

from benchmarks.installation import Installation
from tests.servers import wait_until

# keyco, for which every domain is large. `search` tells whether it used the index, and its count.
PROGRAM = """
import sys
from indexer import cli
cli.prepare_process()
import django
django.setup()
from django.db import connection
from django.test.utils import CaptureQueriesContext
from indexer import tasks
from indexer.models import Domain
from indexer.services.db import trigrams
from indexer.services.records.search import Search, find_records

trigrams.MIN_RECORDS, tasks.SEARCH_INDEX_SECONDS = 1, 0.1
if "index" in sys.argv:
    trigrams.update_index()
if "search" in sys.argv:
    with CaptureQueriesContext(connection) as queries:
        found = find_records(Domain.objects.get(), Search("SEPULTURE"))
    indexed = any(" MATCH " in each["sql"] or "|| '')" in each["sql"] for each in queries)
    print("index" if indexed else "scan", len(found), end="")
else:
    cli.main()
"""


def patched(installation):
    return replace(installation, program=(sys.executable, "-c", PROGRAM))


def test_a_worker_makes_the_index_and_a_backup_of_that_opens_on_both_databases(
    on_each_database, postgresql_url, tmp_path
):
    keyco = patched(on_each_database)
    worker = keyco.start("worker")
    wait_until(lambda: keyco.run("search").stdout == "index 2")
    keyco.run("backup", tmp_path / "backup")
    worker.terminate()
    assert worker.wait() == 0

    # One of the two has an index already.
    for settings in {}, {"DATABASE_URL": postgresql_url}:
        restored = patched(Installation(keyco.home, settings))
        restored.run("restore", tmp_path / "backup", "--replace")
        assert restored.run("index", "search").stdout == "index 2"


def test_a_user_who_may_not_create_extensions_searches_as_before_until_the_owner_does(
    installation, postgresql_url, stocked_backup
):
    name, address = f"user_{secrets.token_hex(4)}", urlsplit(postgresql_url)
    with psycopg.connect(postgresql_url, autocommit=True) as owner:
        owner.execute(f"CREATE USER {name} PASSWORD '{name}'; GRANT ALL ON SCHEMA public TO {name}")
        url = address._replace(netloc=f"{name}:{name}@{address.hostname}:{address.port}").geturl()
        installation.settings = {"DATABASE_URL": url}
        installation.run("restore", stocked_backup)
        keyco = patched(installation)

        refused = keyco.run("index", "search")
        assert refused.stdout == "scan 2"
        assert "CREATE EXTENSION pg_trgm" in refused.stderr

        owner.execute(f"CREATE SCHEMA tools; GRANT USAGE ON SCHEMA tools TO {name}")
        owner.execute("CREATE EXTENSION pg_trgm SCHEMA tools")
        assert keyco.run("index", "search").stdout == "index 2"

        # As a worker leaves it that is stopped while it makes the index.
        owner.execute(
            "UPDATE pg_index SET indisvalid = false "
            "WHERE indexrelid = 'trigrams_of_records'::regclass"
        )
        assert keyco.run("index", "search").stdout == "index 2"
