"""Giving an empty database today's tables at once. Replaying each migration takes seconds."""

from collections.abc import Iterator

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.operations import fields, models
from django.db.migrations.operations.base import Operation
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState

_SHOWN_BY_MODELS = models.ModelOperation, models.IndexOperation, fields.FieldOperation


def create_tables() -> None:
    """Create what the migrations would, and record them as applied, in one transaction."""
    loader, applied = MigrationLoader(None), MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(applied)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for operation in _further_operations(loader):
            state = ProjectState.from_apps(apps)
            operation.database_forwards("indexer", editor, state, state)
        applied.objects.bulk_create(
            applied(app=app, name=name) for app, name in sorted(loader.disk_migrations)
        )
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def _further_operations(loader: MigrationLoader) -> Iterator[Operation]:
    """Yield keyco's own SQL and Python steps, but for the `elidable` ones, which convert data."""
    for (app, _), migration in sorted(loader.disk_migrations.items()):
        for operation in migration.operations if app == "indexer" else ():
            if not (operation.elidable or isinstance(operation, _SHOWN_BY_MODELS)):
                yield operation
