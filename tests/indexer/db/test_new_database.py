"""A new database skips the migrations, and must end up as if it had run them."""

import json

import pytest

from benchmarks.installation import Installation
from tests.servers import new_database

DESCRIBE = """
import json
from django.db import connection

facts, about = [], connection.introspection
with connection.cursor() as cursor:
    for table in about.table_names(cursor, include_views=True):
        for column in about.get_table_description(cursor, table):
            # Django's own models and migrations disagree on the size of these unused tables' ids.
            kind = table.endswith(("_permissions", "_groups")) or column.type_code
            facts.append([table, column.name, kind, column.null_ok, column.default])
        for each in about.get_constraints(cursor, table).values():
            facts.append([table, sorted(each.items())])
        cursor.execute(f"SELECT count(*) FROM {connection.ops.quote_name(table)}")
        facts.append([table, cursor.fetchone()])
    cursor.execute({
        "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
        "postgresql": "SELECT attname, attoptions FROM pg_attribute WHERE attoptions IS NOT NULL",
    }[connection.vendor])
    facts += cursor.fetchall()
print(json.dumps(sorted(map(str, facts))))
"""


@pytest.mark.parametrize("vendor", ["sqlite", "postgresql"])
def test_a_new_database_is_like_a_migrated_one(vendor, tmp_path, request):
    def after(*command):
        settings = {}
        if vendor == "postgresql":
            settings["DATABASE_URL"] = new_database(request.getfixturevalue("postgresql_server"))
        installation = Installation(tmp_path / command[0], settings)
        installation.run(*command, check=False)
        return json.loads(installation.run("shell", "--no-imports", "-c", DESCRIBE).stdout)

    created = after("create_token", "nobody")
    assert any("indexer_domain" in fact for fact in created)
    assert created == after("migrate", "--skip-checks")
