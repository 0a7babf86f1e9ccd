"""Writing a planned batch of records, inside the transaction that it was planned in."""

from collections.abc import Mapping, Sequence

from django.db.models import F

from indexer.models import Domain, Indexing, Keyphrase, Record, Source, StoredSuggestions
from indexer.services.bulk import insert_rows, update_rows
from indexer.services.changes import log_changes
from indexer.services.importing.record_plan import Plan, Step
from indexer.services.keyphrases import add_keyphrases
from indexer.services.spelling import relabel

PENDING, INDEXED = Record.Status.values
_TEXT = ["title", "abstract", "language", "digest", "folded"]


def write_batch(domain: Domain, plan: Plan, folded: Mapping[str, str]) -> None:
    """Carry out a plan. `folded` holds each record's text for searching, by its id."""
    if plan.labels:
        relabel(domain, {plan.ids[key]: label for key, label in plan.labels.items()})
    if not (steps := [step for step in plan.steps if step.changes]):
        return
    status = Keyphrase.Status.PROPOSED if domain.closed else Keyphrase.Status.APPROVED
    added = add_keyphrases(domain, plan.new, status)
    pks = _write_texts(domain, steps, folded)
    _write_sources([step for step in steps if step.new_source], pks)
    _write_indexing([step for step in steps if step.uses], pks, plan.ids | added)
    if learned := [step.arrival.id for step in steps if step.teaches]:
        log_changes(domain, records=learned, keyphrases=added.values())


def _write_texts(
    domain: Domain, steps: Sequence[Step], folded: Mapping[str, str]
) -> dict[str, int]:
    """Return the rows' ids, by identifier."""
    new, edited = [], []
    for arrival, stored, uses, new_text, *_ in steps:
        text = (arrival.title, arrival.abstract, arrival.language, arrival.digest)
        if stored is None:
            status = INDEXED if uses else PENDING
            new.append((domain.pk, arrival.id, status, *text, folded[arrival.id]))
        elif new_text:
            edited.append((*text, folded[arrival.id], None, stored.pk))
    insert_rows(Record, ["domain_id", "identifier", "status", *_TEXT], new)
    update_rows(Record, [*_TEXT, "expected_f1"], edited)
    StoredSuggestions.objects.filter(record__in=[row[-1] for row in edited]).delete()
    revised = [step.stored.pk for step in steps if step.stored and (step.uses or step.new_text)]
    Record.objects.filter(pk__in=revised).update(version=F("version") + 1)
    rows = Record.objects.filter(domain=domain, identifier__in=[step.arrival.id for step in steps])
    return dict(rows.values_list("identifier", "pk"))


def _write_sources(steps: Sequence[Step], pks: Mapping[str, int]) -> None:
    Source.objects.filter(record__in=[step.stored.pk for step in steps if step.stored]).delete()
    insert_rows(
        Source,
        ["record_id", "format", "subjects", "data"],
        [
            (pks[step.arrival.id], source.format, source.subjects, source.data)
            for step in steps
            if (source := step.arrival.source)
        ],
    )


def _write_indexing(steps: Sequence[Step], pks: Mapping[str, int], ids: Mapping[str, int]) -> None:
    known = [step.stored.pk for step in steps if step.stored]
    replaced = Indexing.objects.filter(record__in=known).order_by()
    given = {
        (record, keyphrase): how
        for record, keyphrase, *how in replaced.values_list(
            "record", "keyphrase", "spelling", "by_label"
        )
    }
    replaced.delete()
    Record.objects.filter(pk__in=known).update(status=INDEXED)
    rows = []
    for step in steps:
        for position, (key, *how) in enumerate(step.uses):
            pair = (pks[step.arrival.id], ids[key])
            rows.append((*pair, position, *given.get(pair, how)))
    insert_rows(Indexing, ["record_id", "keyphrase_id", "position", "spelling", "by_label"], rows)
