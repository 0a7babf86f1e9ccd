"""Release 1 counted and sorted a vocabulary for each page. Now each keyphrase has a summary."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Q

from indexer.services.db.bulk import batches
from indexer.services.vocabulary.summaries import joined_labels


def fill_summaries(apps: Any, schema_editor: Any) -> None:
    def table(name: str) -> Any:
        return apps.get_model("indexer", name).objects.using(schema_editor.connection.alias)

    summaries = table("KeyphraseSummary")
    for ids in batches(list(table("StoredKeyphrase").order_by("pk").values_list("pk", flat=True))):
        labels, sort_keys = defaultdict(list), {}
        named = table("Label").filter(keyphrase__in=ids).values_list("keyphrase", "kind", "folded")
        for pk, kind, folded in named:
            labels[pk].append(folded)
            if kind == "preferred":
                sort_keys[pk] = folded
        shown = table("Indexing").filter(keyphrase__in=ids).order_by().values_list("keyphrase")
        uses = dict(shown.annotate(uses=Count("pk", filter=Q(run=None))))
        summaries.bulk_create(
            summaries.model(
                keyphrase_id=row.pk,
                domain_id=row.domain_id,
                present=row.listed or row.pk in uses,
                uses=uses.get(row.pk, 0),
                status=row.status,
                listed=row.listed,
                in_thesaurus=row.thesaurus_id is not None,
                unlabelled=row.pk not in sort_keys,
                sort_key=sort_keys.get(row.pk, ""),
                labels=joined_labels(labels[row.pk]),
            )
            for row in table("StoredKeyphrase").filter(pk__in=ids).order_by("pk")
        )
