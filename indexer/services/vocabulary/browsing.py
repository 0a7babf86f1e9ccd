"""What the vocabulary pages show."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.db.models import Count, F, Q, QuerySet

from indexer.models import (
    Indexing,
    Label,
    LabelKind,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.vocabulary.relations import relatives
from keyco.keyphrases import fold


@dataclass(frozen=True, slots=True)
class CountedKeyphrase:
    keyphrase: StoredKeyphrase
    uses: int
    synonyms: tuple[str, ...] = ()


def with_uses(ids: Iterable[int]) -> list[CountedKeyphrase]:
    """Return keyphrases with their numbers of uses and synonyms, in the order of `ids`."""
    synonyms: dict[int, list[str]] = {pk: [] for pk in ids}
    labels = Label.objects.filter(keyphrase__in=list(synonyms), kind=LabelKind.SYNONYM).order_by(
        "folded"
    )
    for pk, text in labels.values_list("keyphrase", "text"):
        synonyms[pk].append(text)
    rows = (
        StoredKeyphrase.objects.select_related("successor")
        .annotate(uses=F("summary__uses"))
        .in_bulk(synonyms)
    )
    return [
        CountedKeyphrase(rows[pk], rows[pk].uses, tuple(texts))
        for pk, texts in synonyms.items()
        if pk in rows
    ]


def count_records(keyphrase: StoredKeyphrase) -> dict[str, int]:
    """Return its `uses`, and apart from those the records that an `automatic` run gave it to."""
    return keyphrase.indexing.aggregate(
        uses=Count("pk", filter=Q(run=None)), automatic=Count("run")
    )


def related(keyphrase: StoredKeyphrase) -> dict[str, list[StoredKeyphrase]]:
    """Return the broader, narrower and related keyphrases, and its successors."""
    links = relatives([keyphrase.pk])[keyphrase.pk]
    groups = {**asdict(links), "successors": keyphrase.successors}
    found = StoredKeyphrase.objects.filter(pk__in=[*links.all(), *keyphrase.successors])
    rows = sorted(found, key=lambda row: (fold(row.label), row.pk))
    return {name: [row for row in rows if row.pk in ids] for name, ids in groups.items()}


def neighbours(keyphrase: StoredKeyphrase, limit: int = 12) -> list[CountedKeyphrase]:
    """Return its heaviest edges in the domain graph: the keyphrases it shares most records with."""
    uses = Indexing.objects.by_people()
    together = uses.filter(record__in=uses.filter(keyphrase=keyphrase).values("record"))
    shared = together.exclude(keyphrase=keyphrase).values_list("keyphrase").annotate(n=Count("pk"))
    counts = dict(shared.order_by("-n", "keyphrase")[:limit])
    rows = StoredKeyphrase.objects.in_bulk(counts)
    return [CountedKeyphrase(rows[pk], count) for pk, count in counts.items() if pk in rows]


def latest_records(keyphrase: StoredKeyphrase, limit: int) -> QuerySet[StoredRecord]:
    pks = keyphrase.indexing.order_by("-record_id").values_list("record", flat=True)[:limit]
    return StoredRecord.objects.filter(pk__in=list(pks)).only("identifier", "title").order_by("-pk")
