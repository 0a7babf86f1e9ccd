"""What the vocabulary pages show."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.db.models import BigIntegerField, Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from indexer.models import (
    Domain,
    Indexing,
    KeyphraseStatus,
    Label,
    LabelKind,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.vocabulary.indexing import count_of_uses
from indexer.services.vocabulary.keyphrases import in_vocabulary, vocabulary_of
from indexer.services.vocabulary.relations import relatives
from indexer.services.vocabulary.search_terms import exact_forms, search_terms
from keyco.keyphrases import fold, label_key

UNLABELLED = "unlabelled"
"""Searched for like a status."""


@dataclass(frozen=True, slots=True)
class Listed:
    keyphrase: StoredKeyphrase
    uses: int
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MergeOffer:
    """A keyphrase with no URI, and the others that bear its label."""

    source: Listed
    targets: tuple[Listed, ...]


def search(
    domain: Domain, text: str = "", status: str = "", order: str = "use"
) -> QuerySet[StoredKeyphrase, int]:
    """Return the ids of the keyphrases with a label that holds every word, or with that URI.

    By use, those whose label is the text itself come first.
    """
    rows = vocabulary_of(domain)
    exact_first = []
    if words := search_terms(text):
        own = Label.objects.filter(keyphrase=OuterRef("pk"))
        exact_first = [
            Exists(own.filter(key=label_key(text))).desc(),
            Exists(own.filter(folded__in=exact_forms(text))).desc(),
        ]
        labels = Label.objects.filter(*(Q(folded__contains=word) for word in words), domain=domain)
        exact = StoredKeyphrase.objects.filter(domain=domain, key=text.strip())
        by_uri = exact.values(shown=Coalesce("redirect", "pk", output_field=BigIntegerField()))
        rows = in_vocabulary(
            StoredKeyphrase.objects.filter(pk__in=labels.values("keyphrase").union(by_uri))
        )
    if status:
        rows = rows.filter(label="") if status == UNLABELLED else rows.filter(status=status)
    preferred = Label.objects.filter(keyphrase=OuterRef("pk"), kind=LabelKind.PREFERRED).values(
        "folded"
    )
    by_label = Subquery(preferred).asc(nulls_last=True)
    orders = {
        "use": [*exact_first, count_of_uses().desc(), by_label],
        "label": [by_label],
        "newest": [F("pk").desc()],
    }
    return rows.order_by(*orders[order], "pk").values_list("pk", flat=True)


def listed(ids: Iterable[int]) -> list[Listed]:
    """Return keyphrases with their usage and synonyms, in the order of `ids`."""
    synonyms: dict[int, list[str]] = {pk: [] for pk in ids}
    labels = Label.objects.filter(keyphrase__in=list(synonyms), kind=LabelKind.SYNONYM).order_by(
        "folded"
    )
    for pk, text in labels.values_list("keyphrase", "text"):
        synonyms[pk].append(text)
    rows = (
        StoredKeyphrase.objects.select_related("successor")
        .annotate(uses=count_of_uses())
        .in_bulk(synonyms)
    )
    return [
        Listed(rows[pk], rows[pk].uses, tuple(texts))
        for pk, texts in synonyms.items()
        if pk in rows
    ]


def _rivals(domain: Domain) -> QuerySet[Label]:
    return Label.objects.filter(
        domain=domain, kind__in=[LabelKind.PREFERRED, LabelKind.SYNONYM, LabelKind.HIDDEN]
    )


def offered(domain: Domain) -> QuerySet[StoredKeyphrase]:
    """Return the used keyphrases that may be the same as another, and await a decision."""
    rivals = _rivals(domain).filter(key=OuterRef("key")).exclude(keyphrase=OuterRef("pk"))
    # One that was renamed no longer bears the label that is its key.
    own = Label.objects.filter(
        keyphrase=OuterRef("pk"), key=OuterRef("key"), kind=LabelKind.PREFERRED
    )
    used = Indexing.objects.filter(keyphrase=OuterRef("pk"))
    rows = StoredKeyphrase.objects.filter(domain=domain, uri="", kept_apart=False)
    rows = rows.exclude(status__in=[KeyphraseStatus.DEPRECATED, KeyphraseStatus.REJECTED])
    return rows.filter(Exists(rivals), Exists(own), Exists(used)).order_by(
        count_of_uses().desc(), "key"
    )


def offers(domain: Domain, ids: Iterable[int]) -> list[MergeOffer]:
    sources = listed(ids)
    labels = _rivals(domain).filter(key__in=[source.keyphrase.key for source in sources])
    pairs = set(labels.values_list("key", "keyphrase"))
    targets = listed(sorted({pk for _, pk in pairs}))
    return [
        MergeOffer(
            source,
            tuple(
                target
                for target in targets
                if (source.keyphrase.key, target.keyphrase.pk) in pairs and target != source
            ),
        )
        for source in sources
    ]


def related(keyphrase: StoredKeyphrase) -> dict[str, list[StoredKeyphrase]]:
    """Return the broader, narrower and related keyphrases, and its successors."""
    links = relatives([keyphrase.pk])[keyphrase.pk]
    groups = {**asdict(links), "successors": keyphrase.successors}
    found = StoredKeyphrase.objects.filter(pk__in=[*links.all(), *keyphrase.successors])
    rows = sorted(found, key=lambda row: (fold(row.label), row.pk))
    return {name: [row for row in rows if row.pk in ids] for name, ids in groups.items()}


def neighbours(keyphrase: StoredKeyphrase, limit: int = 12) -> list[Listed]:
    """Return its heaviest edges in the domain graph: the keyphrases it shares most records with."""
    uses = Indexing.objects.by_people()
    together = uses.filter(record__in=uses.filter(keyphrase=keyphrase).values("record"))
    shared = together.exclude(keyphrase=keyphrase).values_list("keyphrase").annotate(n=Count("pk"))
    counts = dict(shared.order_by("-n", "keyphrase")[:limit])
    rows = StoredKeyphrase.objects.in_bulk(counts)
    return [Listed(rows[pk], count) for pk, count in counts.items() if pk in rows]


def latest_records(keyphrase: StoredKeyphrase, limit: int) -> QuerySet[StoredRecord]:
    pks = keyphrase.indexing.order_by("-record_id").values_list("record", flat=True)[:limit]
    return StoredRecord.objects.filter(pk__in=list(pks)).only("identifier", "title").order_by("-pk")
