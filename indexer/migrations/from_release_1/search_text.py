"""Search records by the plain form of their text, and symbols such as `№` without capitals."""

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from keyco.keyphrases import fold
from keyco.records import Record

BATCH_SIZE = 1000


def refold_texts(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    records = apps.get_model("indexer", "StoredRecord").objects.using(editor.connection.alias)
    texts = records.order_by("pk").values_list("pk", "title", "abstract", "folded")
    last = 0
    while batch := list(texts.filter(pk__gt=last)[:BATCH_SIZE]):
        for pk, title, abstract, old in batch:
            if (folded := fold(Record("", title, abstract).text)) != old:
                records.filter(pk=pk).update(folded=folded)
        last = batch[-1][0]


def refold_labels(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    labels = apps.get_model("indexer", "Label").objects.using(editor.connection.alias)
    for pk, old in list(labels.exclude(kind="former_uri").values_list("pk", "folded")):
        if (folded := old.casefold()) != old:
            labels.filter(pk=pk).update(folded=folded)
