"""Release 1 told `Jazz--1951-1960` from `Jazz -- 1951-1960`. Now they have one key."""

from typing import Any

from keyco.keyphrases import fold, label_key


def rekey_subdivided(apps: Any, schema_editor: Any) -> None:
    """Work on release 1's tables, and leave them as if it had always had today's keys."""

    def table(name: str) -> Any:
        return apps.get_model("indexer", name).objects.using(schema_editor.connection.alias)

    labels = table("Label").filter(key__contains="--").exclude(kind="former_uri")
    changed = set()
    for pk, domain, text, old in list(labels.values_list("pk", "domain", "text", "key")):
        if (key := label_key(text)) != old:
            labels.filter(pk=pk).update(key=key, folded=fold(text))
            changed.add((domain, key))
    for domain, key in sorted(changed):
        preferring = labels.filter(domain=domain, key=key, kind="preferred").values("keyphrase")
        _join(table, key, list(table("StoredKeyphrase").filter(pk__in=preferring).order_by("pk")))


def _join(table: Any, key: str, rows: list[Any]) -> None:
    """Give the records of plain free terms to the one concept, or else free term, of that label."""
    concepts = [row for row in rows if row.uri and row.stated_label]
    free = sorted((row for row in rows if not row.uri), key=_is_plain)
    target = concepts[0] if len(concepts) == 1 else next(iter(free), None)
    for row in free:
        if target is not None and row is not target and _is_plain(row):
            uses = table("Indexing").filter(keyphrase=row)
            uses.filter(
                record__in=table("Indexing").filter(keyphrase=target).values("record")
            ).delete()
            uses.update(keyphrase=target)
            table("StoredKeyphrase").filter(successor=row).update(successor=target)
            table("StoredKeyphrase").filter(pk=row.pk).delete()
    # Of several that a manager or a list has spoken of, all stay, and one takes the key.
    left = table("StoredKeyphrase").filter(pk__in=[row.pk for row in free]).order_by("pk")
    if (first := left.first()) and not left.filter(key=key).exists():
        left.filter(pk=first.pk).update(key=key)


def _is_plain(row: Any) -> bool:
    decided = row.listed or row.renamed or row.kept_apart or row.stated_label
    return not decided and row.status in ("approved", "proposed") and row.labels.count() == 1
