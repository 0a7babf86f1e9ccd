"""Tying records to the concepts whose labels they gave, before an edition changes those."""

from collections.abc import Iterable, Sequence, Set
from typing import Any

from indexer.models import Domain, Indexing, RecordEdit, Review
from indexer.services.db.bulk import among, batches, update_rows
from indexer.services.db.locking import ShortTransactions
from indexer.services.vocabulary.deriving.uses import Meanings, Use
from indexer.services.vocabulary.names import ids_by_key, redirected
from indexer.services.vocabulary.spelling import respell

_BATCH = 500


def pin(transactions: ShortTransactions, keys: Set[str]) -> None:
    """Do so for what records carry, and for what an undo would give back to them."""
    domain = transactions.domain
    if not (concepts := set(ids_by_key(domain, keys).values())):
        return
    for some in batches(concepts, _BATCH):
        with transactions.begin():
            _pin_carried(domain, set(some))
    edits = RecordEdit.objects.filter(record__domain=domain, before__has_key="indexing")
    for rows, pin_saved in (
        (edits, _pin_edits),
        (Review.objects.filter(domain=domain), _pin_reviews),
    ):
        for pks in batches(list(rows.values_list("pk", flat=True)), _BATCH):
            with transactions.begin():
                pin_saved(pks, concepts)


def _pinned(uses: Sequence[Use], concepts: Set[int]) -> list[Use]:
    meanings = Meanings(uses)
    return [
        use._replace(chosen=pk, spelling="", by_label=False)
        if pk in concepts and pk != use.chosen
        else use
        for use, pk in zip(uses, map(meanings.matched, uses), strict=True)
    ]


def _pin_carried(domain: Domain, concepts: Set[int]) -> None:
    rows = Indexing.with_duplicates.filter(
        keyphrase__in=redirected(concepts).values(), chosen__uri=""
    )
    uses = {pk: Use(*fields) for pk, *fields in rows.values_list("pk", *Use._fields)}
    pinned = zip(uses, _pinned(list(uses.values()), concepts), strict=True)
    changed = {pk: use for pk, use in pinned if use != uses[pk]}
    update_rows(
        Indexing,
        ["chosen_id", "by_label", "spelling"],
        [(use.chosen, use.by_label, use.spelling, pk) for pk, use in changed.items()],
    )
    coded = [pk for pk, use in changed.items() if use.coding]
    respell(domain, {each[pk].chosen for pk in coded for each in (uses, changed)})


def _pin_edits(pks: Sequence[int], concepts: Set[int]) -> None:
    edits = list(RecordEdit.objects.filter(pk__in=among(pks), before__isnull=False).only("before"))
    if _pin_in_place((edit.before["indexing"]["uses"] for edit in edits), concepts):
        RecordEdit.objects.bulk_update(edits, ["before"])


def _pin_reviews(pks: Sequence[int], concepts: Set[int]) -> None:
    fields = ["uses_before", "uses_after"]
    reviews = list(Review.objects.filter(pk__in=among(pks)).only(*fields))
    if _pin_in_place((getattr(each, name) for each in reviews for name in fields), concepts):
        Review.objects.bulk_update(reviews, fields)


def _pin_in_place(saved: Iterable[list[list[Any]]], concepts: Set[int]) -> bool:
    """Change lists of uses as JSON holds them, and say whether any did change."""
    rows = [row for uses in saved for row in uses]
    uses = [Use(*row) for row in rows]
    pinned = _pinned(uses, concepts)
    for row, use in zip(rows, pinned, strict=True):
        row[:] = use
    return pinned != uses
