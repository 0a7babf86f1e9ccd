"""What everyone sees of the keyphrases that a record carries."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from indexer.models import Indexing, StoredKeyphrase, StoredRecord
from indexer.services.db.bulk import among, batches, update_rows
from indexer.services.vocabulary.summaries import ShownUse, count_uses


class Use(NamedTuple):
    """A keyphrase on a record, as it was chosen. It can be stored as JSON."""

    chosen: int
    spelling: str = ""
    by_label: bool = False
    coding: str = ""
    run_id: int | None = None
    probability: float | None = None


class Meanings:
    """Where the keyphrases of some uses lead."""

    def __init__(self, uses: Iterable[Use]) -> None:
        # Nearly all keyphrases lead nowhere else, and need not be read.
        leading = StoredKeyphrase.objects.exclude(redirect=None, matches={}, homonyms=[])
        rows = leading.values_list("pk", "redirect", "matches", "homonyms")
        self._redirects: dict[int, int] = {}
        self._matches: dict[int, Mapping[str, Sequence[int]]] = {}
        self._homonyms: dict[int, Sequence[int]] = {}
        for batch in batches({use.chosen for use in uses}):
            for pk, redirect, matches, homonyms in rows.filter(pk__in=among(batch)):
                self._redirects[pk], self._homonyms[pk] = redirect or pk, homonyms
                self._matches[pk] = matches

    def matched(self, use: Use) -> int:
        """Return the concept that its label stands for, or else the keyphrase itself."""
        match = self._match(use)
        return match[0] if match else use.chosen

    def shown(self, use: Use) -> int:
        """Return the same, after merges."""
        match = self._match(use)
        return match[1] if match else self._redirects.get(use.chosen, use.chosen)

    def distinct(self, uses: Sequence[Use]) -> list[int | None]:
        """Return what is shown for each of a record's uses: nothing for one that repeats another.

        A label that several concepts share means the one that the record also gives by its URI.
        """
        shown = [self.shown(use) for use in uses]
        distinct: list[int | None] = []
        seen: set[int] = set()
        for use, pk in zip(uses, shown, strict=True):
            homonyms = self._homonyms.get(pk, ()) if use.by_label and pk == use.chosen else ()
            repeats = pk in seen or (homonyms and any(each in shown for each in homonyms))
            distinct.append(None if repeats else pk)
            seen.add(pk)
        return distinct

    def _match(self, use: Use) -> Sequence[int] | None:
        matches = self._matches.get(use.chosen)
        return (matches.get(use.spelling) or matches.get("")) if matches else None


def show_uses_again(keyphrases: Iterable[int]) -> dict[int, str]:
    """Bring their uses up to date. Return the records that show otherwise, with identifiers."""
    records = Indexing.with_duplicates.order_by().values_list("record", flat=True)
    pks = {pk for batch in batches(keyphrases) for pk in records.filter(chosen__in=among(batch))}
    return dict(row for batch in batches(pks, 2000) for row in _show_again(batch))


def _show_again(records: Sequence[int]) -> Iterable[tuple[int, str]]:
    stored = defaultdict(list)
    rows = Indexing.with_duplicates.filter(record__in=among(records))
    for record, pk, shown, *use in rows.values_list("record", "pk", "keyphrase", *Use._fields):
        stored[record].append((pk, shown, Use(*use)))
    meanings = Meanings(use for uses in stored.values() for *_, use in uses)
    moves, changed = [], set()
    removed: list[ShownUse] = []
    added: list[ShownUse] = []
    for record, uses in stored.items():
        distinct = meanings.distinct([use for *_, use in uses])
        for (pk, old, use), new in zip(uses, distinct, strict=True):
            if old != new:
                moves.append((new, pk))
                removed.append((old, use.run_id))
                added.append((new, use.run_id))
                changed.add(record)
    # In two steps, as no record may show a keyphrase twice even for a moment.
    update_rows(Indexing, ["keyphrase_id"], [(None, pk) for _, pk in moves])
    update_rows(Indexing, ["keyphrase_id"], [move for move in moves if move[0]])
    count_uses(removed, added)
    return StoredRecord.objects.filter(pk__in=among(changed)).values_list("pk", "identifier")
