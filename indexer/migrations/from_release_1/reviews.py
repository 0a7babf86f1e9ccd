"""Release 1 found a review's domain through its record."""

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery


def place_reviews(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    records, reviews = (
        apps.get_model("indexer", name).objects.using(editor.connection.alias)
        for name in ("StoredRecord", "Review")
    )
    reviews.update(domain=Subquery(records.filter(pk=OuterRef("record")).values("domain")))
