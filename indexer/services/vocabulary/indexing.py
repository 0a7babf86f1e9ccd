"""The layer of what records carry: reading and writing their uses of keyphrases."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from indexer.models import AutomaticRun, Domain, Indexing, RecordStatus, StoredKeyphrase
from indexer.services.db.bulk import among, batches, insert_rows
from indexer.services.vocabulary.deriving.uses import Meanings, Use
from indexer.services.vocabulary.spelling import respell
from indexer.services.vocabulary.summaries import ShownUse, count_uses


def uses_of(records: Iterable[int]) -> defaultdict[int, list[Use]]:
    """Return what each record carries. Giving that to `set_uses` restores it exactly."""
    found = defaultdict(list)
    rows = Indexing.with_duplicates.values_list("record", *Use._fields)
    for batch in batches(records):
        for record, *fields in rows.filter(record__in=among(batch)):
            found[record].append(Use(*fields))
    return found


def set_uses(uses: Mapping[int, Sequence[Use]]) -> None:
    """Replace what these records carry. The caller logs them, and sees to the spellings."""
    removed: list[ShownUse] = []
    for batch in batches(uses):
        rows = Indexing.with_duplicates.filter(record__in=among(batch)).order_by()
        if stored := list(rows.values_list("keyphrase", "run")):
            removed += stored
            rows.delete()
    meanings = Meanings(use for carried in uses.values() for use in carried)
    added = [
        (record, position, pk, carried[position])
        for record, carried in uses.items()
        for position, pk in enumerate(meanings.distinct(carried))
    ]
    insert_rows(
        Indexing,
        ["record_id", "position", "keyphrase_id", "chosen_id", *Use._fields[1:]],
        [(record, position, pk, *use) for record, position, pk, use in added],
    )
    count_uses(removed, [(pk, use.run_id) for *_, pk, use in added])


def status_with(uses: Collection[Use]) -> RecordStatus:
    """Return the status of a record that carries these."""
    if not uses:
        return RecordStatus.PENDING
    return RecordStatus.AUTOMATIC if all(use.run_id for use in uses) else RecordStatus.INDEXED


def restorable(uses: Sequence[Use]) -> Sequence[Use]:
    """Return what a record once carried, unless it was from a run that has been taken back."""
    runs = {use.run_id for use in uses if use.run_id}
    undone = AutomaticRun.objects.filter(pk__in=runs, undone_at__isnull=False)
    return [] if runs and undone.exists() else uses


def respell_after(domain: Domain, before: Collection[Use], after: Collection[Use]) -> None:
    """Count the spellings and codings again where one record's change can alter the commonest.

    That is where the record drops a keyphrase's current one, or brings another.
    """
    rows = StoredKeyphrase.objects.filter(pk__in={use.chosen for use in (*before, *after)})
    current = {
        (pk, text) for pk, *texts in rows.values_list("pk", "spelling", "coding") for text in texts
    }
    old, new = (
        {(use.chosen, text) for use in uses for text in (use.spelling, use.coding)}
        for uses in (before, after)
    )
    tipping = (old - new) & current | (new - old) - current
    machine_made = {use.chosen for use in (*before, *after) if use.run_id}
    respell(domain, machine_made | {pk for pk, text in tipping if text})


def shown(uses: Sequence[Use]) -> list[int]:
    """Return the keyphrases that everyone sees on a record with these uses."""
    return [pk for pk in Meanings(uses).distinct(uses) if pk]


def as_reviewed(stored: Sequence[Use], keyphrases: Iterable[StoredKeyphrase]) -> list[Use]:
    """Return a record's uses once an indexer has chosen these keyphrases for it.

    What they kept stays as it came, behind any merge; but a concept no longer hangs on its label,
    and nothing is machine-made any more.
    """
    meanings, kept = Meanings(stored), defaultdict(list)
    for use in stored:
        concept = meanings.matched(use)
        kept[meanings.shown(use)].append(
            Use(concept, use.spelling if concept == use.chosen else "", coding=use.coding)
        )
    return [
        use
        for row in dict.fromkeys(keyphrases)
        for use in dict.fromkeys(kept[row.pk]) or [new_use(row)]
    ]


def new_use(row: StoredKeyphrase) -> Use:
    """Return a use of this very keyphrase: without its spelling, if that would mean a concept."""
    return Use(row.pk, "" if row.spelling in row.matches else row.spelling, coding=row.heading)
