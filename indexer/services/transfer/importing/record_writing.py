"""Writing a planned batch of records, inside the transaction that it was planned in."""

from collections.abc import Mapping, Sequence

from django.db.models import F

from indexer.models import (
    Domain,
    RecordStatus,
    StoredRecord,
    StoredSource,
    StoredSuggestions,
)
from indexer.services.db.bulk import insert_rows, update_rows
from indexer.services.db.changes import log_changes
from indexer.services.transfer.importing.record_plan import Plan, Step
from indexer.services.vocabulary.deriving.uses import Use
from indexer.services.vocabulary.indexing import set_uses
from indexer.services.vocabulary.keyphrases import add_names

PENDING, INDEXED = RecordStatus.values
_TEXT = ["title", "abstract", "language", "digest", "folded"]


def write_batch(domain: Domain, plan: Plan, folded: Mapping[str, str]) -> None:
    """Carry out a plan. `folded` holds each record's text for searching, by its id."""
    if not (steps := [step for step in plan.steps if step.changes]):
        return
    pks = _write_texts(domain, steps, folded)
    _write_sources([step for step in steps if step.new_source], pks)
    _write_indexing(domain, plan, pks)
    if learned := [step.incoming.id for step in steps if step.teaches]:
        log_changes(domain, records=learned)


def _write_texts(
    domain: Domain, steps: Sequence[Step], folded: Mapping[str, str]
) -> dict[str, int]:
    """Return the rows' ids, by identifier."""
    new, edited = [], []
    for incoming, stored, uses, new_text, *_ in steps:
        text = (incoming.title, incoming.abstract, incoming.language, incoming.digest)
        if stored is None:
            status = INDEXED if uses else PENDING
            new.append((domain.pk, incoming.id, status, *text, folded[incoming.id]))
        elif new_text:
            edited.append((*text, folded[incoming.id], None, stored.pk))
    insert_rows(StoredRecord, ["domain_id", "identifier", "status", *_TEXT], new)
    update_rows(StoredRecord, [*_TEXT, "expected_f1"], edited)
    StoredSuggestions.objects.filter(record__in=[row[-1] for row in edited]).delete()
    revised = [step.stored.pk for step in steps if step.stored and (step.uses or step.new_text)]
    StoredRecord.objects.filter(pk__in=revised).update(version=F("version") + 1)
    rows = StoredRecord.objects.filter(
        domain=domain, identifier__in=[step.incoming.id for step in steps]
    )
    return dict(rows.values_list("identifier", "pk"))


def _write_sources(steps: Sequence[Step], pks: Mapping[str, int]) -> None:
    StoredSource.objects.filter(
        record__in=[step.stored.pk for step in steps if step.stored]
    ).delete()
    insert_rows(
        StoredSource,
        ["record_id", "format", "subjects", "data"],
        [
            (pks[step.incoming.id], source.format, source.subjects, source.data)
            for step in steps
            if (source := step.incoming.source)
        ],
    )


def _write_indexing(domain: Domain, plan: Plan, pks: Mapping[str, int]) -> None:
    steps = [step for step in plan.steps if step.uses]
    ids = add_names(domain, plan.meanings, proposed=domain.closed)
    uses = {name: Use(ids[name.key], name.label, not name.uri) for name in plan.meanings}
    set_uses({pks[step.incoming.id]: [uses[name] for name in step.uses] for step in steps})
    known = [step.stored.pk for step in steps if step.stored]
    StoredRecord.objects.filter(pk__in=known).update(status=INDEXED)
