from typing import Any

from django.db import migrations, models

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


class Migration(migrations.Migration):
    dependencies = [("indexer", "0002_stored_names")]

    operations = [
        migrations.CreateModel(
            name="LoadedDemo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=64, unique=True)),
            ],
        ),
        migrations.RunPython(note_loaded_demos, migrations.RunPython.noop),
        migrations.RunPython(make_vacuum_due, migrations.RunPython.noop),
    ]
