"""What concerns the installation as a whole."""

from typing import Any

from django.db import models

DEMOS = ("demo-linguistique", "demo-information-science")


def note_loaded_demos(apps: Any, schema_editor: Any) -> None:
    """The demos load in order, so one that has its name shows that those before it were loaded."""
    alias = schema_editor.connection.alias
    domains = apps.get_model("indexer", "Domain").objects.using(alias)
    loaded = apps.get_model("indexer", "LoadedDemo").objects.using(alias)
    for position, slug in enumerate(DEMOS):
        if domains.filter(slug__in=DEMOS[position:]).exclude(name=models.F("slug")).exists():
            loaded.create(slug=slug)


def make_vacuum_due(apps: Any, schema_editor: Any) -> None:
    """The file may hold the text of domains that were deleted earlier: see `db.vacuuming`."""
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("PRAGMA user_version = 1")
