"""Free terms that share a label with another keyphrase, and may be merged into it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from indexer.models import (
    CURRENT_LABEL_KINDS,
    Domain,
    Indexing,
    KeyphraseStatus,
    Label,
    LabelKind,
    StoredKeyphrase,
)
from indexer.services.vocabulary.browsing import CountedKeyphrase, with_uses
from indexer.services.vocabulary.names import labels_with_keys


@dataclass(frozen=True, slots=True)
class MergeOffer:
    """A keyphrase with no URI, and the others that bear its label."""

    source: CountedKeyphrase
    targets: tuple[CountedKeyphrase, ...]


def mergeable(domain: Domain) -> QuerySet[StoredKeyphrase]:
    """Return the used keyphrases that may be the same as another, and await a decision."""
    rivals = Label.objects.filter(
        domain=domain,
        folded=OuterRef("summary__sort_key"),
        key=OuterRef("key"),
        kind__in=CURRENT_LABEL_KINDS,
    ).exclude(keyphrase=OuterRef("pk"))
    # One that was renamed no longer bears the label that is its key.
    own = Label.objects.filter(
        keyphrase=OuterRef("pk"), key=OuterRef("key"), kind=LabelKind.PREFERRED
    )
    used = Indexing.objects.filter(keyphrase=OuterRef("pk"))
    rows = StoredKeyphrase.objects.filter(domain=domain, uri="", kept_apart=False)
    rows = rows.exclude(status__in=[KeyphraseStatus.DEPRECATED, KeyphraseStatus.REJECTED])
    return rows.filter(Exists(used), Exists(rivals), Exists(own)).order_by("-summary__uses", "key")


def offers_for(domain: Domain, ids: Iterable[int]) -> list[MergeOffer]:
    sources = with_uses(ids)
    labels = labels_with_keys(domain, [source.keyphrase.key for source in sources])
    pairs = set(labels.filter(kind__in=CURRENT_LABEL_KINDS).values_list("key", "keyphrase"))
    targets = with_uses(sorted({pk for _, pk in pairs}))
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
