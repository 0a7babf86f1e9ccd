"""Telling PostgreSQL which columns hold few distinct values, however large their tables grow."""

from typing import Any

import django.apps
from django.db import connections
from django.db.models import Field

_DOMAINS = 10


def declare_distinct_values(
    sender: django.apps.AppConfig,
    using: str,
    apps: django.apps.registry.Apps = django.apps.apps,
    **signal: Any,
) -> None:
    """Set `n_distinct` for each domain id and each field with choices, after a migration.

    From a table of a few rows, ANALYZE would conclude that a domain or a status picks out one row.
    """
    connection = connections[using]
    if sender.label != "indexer" or connection.vendor != "postgresql":
        return
    quote = connection.ops.quote_name
    models = [model for model in apps.get_models() if model._meta.app_label == sender.label]
    with connection.cursor() as cursor:
        for field in (field for model in models for field in model._meta.local_fields):
            if count := _distinct_values(field):
                cursor.execute(
                    f"ALTER TABLE {quote(field.model._meta.db_table)} "
                    f"ALTER {quote(str(field.column))} SET (n_distinct = {count})"
                )


def _distinct_values(field: "Field[Any, Any]") -> int:
    return _DOMAINS if field.column == "domain_id" else len(field.flatchoices)
