"""Count release 1's reviews as changes that are yet to be delivered, and fold records' sources."""

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Max, Min, OuterRef, Subquery

from keyco.keyphrases import fold

BATCH_SIZE = 1000
SOURCE_LENGTH = 600


def mark_reviewed_records(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """An undo is a review too: an export may have given the catalogue what it took back."""
    domains, reviews, changed = (
        apps.get_model("indexer", name).objects.using(editor.connection.alias)
        for name in ("Domain", "Review", "ChangedRecord")
    )
    times = reviews.values_list("record", "record__domain").annotate(
        Min("finished_at"), Max("finished_at")
    )
    changed.bulk_create(
        (
            changed.model(record_id=pk, domain_id=domain, first_changed_at=first, changed_at=last)
            for pk, domain, first, last in times
        ),
        BATCH_SIZE,
    )
    latest = changed.filter(domain=OuterRef("pk")).order_by("-changed_at").values("changed_at")
    domains.update(changed_at=Subquery(latest[:1]))


def fold_sources(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    records = apps.get_model("indexer", "StoredRecord").objects.using(editor.connection.alias)
    rows = records.order_by("pk").values_list("pk", "metadata")
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH_SIZE]):
        for pk, metadata in batch:
            if source := metadata.get("source"):
                records.filter(pk=pk).update(folded_source=fold(" ".join(source))[:SOURCE_LENGTH])
        last = batch[-1][0]
