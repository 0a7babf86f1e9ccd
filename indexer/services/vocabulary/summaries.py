"""Keeping each `KeyphraseSummary` true. Call the writers inside `locking.locked`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable

from indexer.models import Domain, Indexing, KeyphraseSummary
from indexer.services.db.bulk import among, batches, insert_rows

WORD_START = " "
LABEL_END = "\n"
LABEL_START = LABEL_END + WORD_START

ShownUse = tuple[int | None, int | None]
"""The `keyphrase` and the `run` of an `Indexing`."""


class DerivedSummary(NamedTuple):
    """The columns that follow from a keyphrase's own row and its labels."""

    status: str
    listed: bool
    in_thesaurus: bool
    unlabelled: bool
    sort_key: str
    labels: str


def summaries_of(domain: Domain) -> QuerySet[KeyphraseSummary]:
    """Return those of the keyphrases that are in its vocabulary."""
    return KeyphraseSummary.objects.filter(domain=domain, present=True)


def presence() -> Combinable:
    """Select the keyphrases, or their summaries, that are listed or that a record shows."""
    return Q(listed=True) | Exists(Indexing.objects.filter(keyphrase=OuterRef("pk")))


def spaced(folded: str) -> str:
    """Put `WORD_START` after the other marks that a word can follow, in a label or a query."""
    return folded.replace("'", "' ").replace("-", "- ").replace("(", "( ")


def joined_labels(folded: Iterable[str]) -> str:
    """Return `KeyphraseSummary.labels`: each label after `LABEL_START`, shortest first."""
    labels = sorted(sorted(set(folded)), key=len)
    return LABEL_START + spaced(LABEL_START.join(labels)) + LABEL_END


def stored_uses(ids: Iterable[int]) -> dict[int, int]:
    """Return the number of uses of each keyphrase that has a summary."""
    rows = KeyphraseSummary.objects.values_list("pk", "uses")
    return dict(row for batch in batches(ids) for row in rows.filter(pk__in=among(batch)))


def store_summaries(domain: Domain, summaries: Mapping[int, DerivedSummary]) -> None:
    """Add or replace them. Their counts of uses stay."""
    uses = stored_uses(summaries)
    for batch in batches(uses):
        KeyphraseSummary.objects.filter(pk__in=among(batch)).delete()
    insert_rows(
        KeyphraseSummary,
        ["keyphrase_id", "domain_id", "uses", "present", *DerivedSummary._fields],
        [(pk, domain.pk, uses.get(pk, 0), each.listed, *each) for pk, each in summaries.items()],
    )
    _correct_presence(pk for pk in uses if not summaries[pk].listed)


def count_uses(removed: Collection[ShownUse], added: Collection[ShownUse]) -> None:
    """Follow a change to `Indexing` that has just been written."""
    changes = Counter(pk for pk, run in added if pk and not run)
    changes.subtract(pk for pk, run in removed if pk and not run)
    by_change = defaultdict(list)
    for pk, change in changes.items():
        if change:
            by_change[change].append(pk)
    for change, ids in by_change.items():
        for batch in batches(ids):
            KeyphraseSummary.objects.filter(pk__in=among(batch)).update(uses=F("uses") + change)
    _correct_presence(pk for pk in {pk for pk, _ in removed} ^ {pk for pk, _ in added} if pk)


def _correct_presence(ids: Iterable[int]) -> None:
    for batch in batches(ids):
        rows = KeyphraseSummary.objects.filter(pk__in=among(batch))
        rows.exclude(present=presence()).update(present=~F("present"))
