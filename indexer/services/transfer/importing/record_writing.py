"""Writing a planned batch of records, inside the transaction that it was planned in."""

from collections.abc import Mapping, Sequence

from indexer.models import Domain, RecordImport, RecordStatus, StoredRecord
from indexer.services.db.bulk import update_rows
from indexer.services.db.changes import log_changes
from indexer.services.records.changed import mark_redirected
from indexer.services.records.contents import (
    insert_contents,
    raise_versions,
    set_sources,
    update_contents,
)
from indexer.services.records.queued import settle_queue
from indexer.services.records.snapshots import log_edits, take_snapshots
from indexer.services.transfer.importing.record_plan import Plan, Step
from indexer.services.vocabulary.deriving.uses import Use
from indexer.services.vocabulary.indexing import set_uses
from indexer.services.vocabulary.keyphrases import add_names


def write_batch(domain: Domain, plan: Plan, record_import: RecordImport) -> None:
    """Carry out a plan, and keep what an undo needs."""
    if not (steps := [step for step in plan.steps if step.changes]):
        return
    pks = _write_known(steps, record_import)
    pks |= _write_new(domain, [step for step in steps if not step.stored], record_import)
    _write_indexing(domain, plan, pks)
    if learned := [step.incoming.id for step in steps if step.teaches]:
        log_changes(domain, records=learned)


def _write_known(steps: Sequence[Step], record_import: RecordImport) -> dict[str, int]:
    """Write all but their keyphrases. Return the rows' ids, by identifier."""
    known = {step.stored.pk: step for step in steps if step.stored}
    updates = {pk: step.update for pk, step in known.items() if step.update}
    reindexed = {pk: _status(step) for pk, step in known.items() if step.reindexed}
    log_edits(take_snapshots(updates, reindexed), record_import)
    update_contents({pk: each.new for pk, each in updates.items() if each.new_content})
    set_sources({pk: each.new.source for pk, each in updates.items() if each.new_source})
    update_rows(StoredRecord, ["status"], [(status, pk) for pk, status in reindexed.items()])
    settle_queue(reindexed.keys())
    raise_versions([pk for pk, each in updates.items() if each.new_text or pk in reindexed])
    return {step.incoming.id: pk for pk, step in known.items()}


def _write_new(
    domain: Domain, steps: Sequence[Step], record_import: RecordImport
) -> dict[str, int]:
    new = [(step.incoming.record, _status(step)) for step in steps]
    pks = insert_contents(domain, new)
    set_sources({pks[record.id]: record.source for record, _ in new if record.source})
    log_edits({pks[record.id]: None for record, _ in new}, record_import)
    return pks


def _status(step: Step) -> str:
    return (RecordStatus.INDEXED if step.uses else RecordStatus.PENDING).value


def _write_indexing(domain: Domain, plan: Plan, pks: Mapping[str, int]) -> None:
    steps = [step for step in plan.steps if step.reindexed]
    ids = add_names(domain, plan.meanings, proposed=domain.is_closed, mark=False)
    uses = {
        name: Use(ids[name.key], name.label, not name.uri, name.coding) for name in plan.meanings
    }
    carried = {pks[step.incoming.id]: [uses[name] for name in step.uses] for step in steps}
    set_uses(carried)
    mark_redirected(domain, carried)
