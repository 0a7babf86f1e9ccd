"""Search each record by the plain form of its text."""

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from keyco.keyphrases import fold
from keyco.records import Record

BATCH_SIZE = 1000


def fold_plain_texts(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    records = apps.get_model("indexer", "StoredRecord").objects.using(editor.connection.alias)
    texts = records.order_by("pk").values_list("pk", "title", "abstract")
    last = 0
    while batch := list(texts.filter(pk__gt=last)[:BATCH_SIZE]):
        for pk, title, abstract in batch:
            if (text := Record("", title, abstract).text) != f"{title}\n{abstract}":
                records.filter(pk=pk).update(folded=fold(text))
        last = batch[-1][0]
