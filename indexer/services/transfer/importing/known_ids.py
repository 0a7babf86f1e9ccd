"""Laying a batch of arriving records over those that the domain holds under the same ids."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from indexer.models import Domain, Review, StoredRecord
from indexer.services.db.bulk import among
from indexer.services.records.contents import content_of, sources_of
from indexer.services.records.updates import IdentityError, RecordUpdate, heading, plan_update
from indexer.services.transfer.importing.spool import IncomingRecord
from keyco.errors import KeycoError
from keyco.formats import Refusal
from keyco.messages import Message


@dataclass(slots=True)
class CheckedBatch:
    accepted: list[IncomingRecord] = field(default_factory=list)
    updates: dict[str, RecordUpdate] = field(default_factory=dict)
    """For each accepted id that the domain knows."""
    refusals: list[str] = field(default_factory=list)
    other_works: int = 0
    """How many of the refusals are of a different work under a known id."""


def check_batch(domain: Domain, batch: Sequence[IncomingRecord], *, replace: bool) -> CheckedBatch:
    identifiers = among(each.id for each in batch)
    found = StoredRecord.objects.filter(domain_id=domain.pk, identifier__in=identifiers)
    rows = {row.identifier: row for row in found.only(*StoredRecord.VALUE_FIELDS)}
    sources = sources_of([row.pk for row in rows.values()])
    checked = CheckedBatch()
    for incoming in batch:
        try:
            if row := rows.get(incoming.id):
                stored = content_of(row, sources.get(row.pk))
                update = plan_update(stored, incoming.record, replace_other=replace)
                _check_unreviewed(row, update)
                checked.updates[incoming.id] = update
            checked.accepted.append(incoming)
        except IdentityError as error:
            checked.other_works += 1
            reason = Message(
                "{cause}; give --id-prefix if the file has its own numbering, or --replace "
                "to overwrite it",
                cause=error,
            )
            checked.refusals.append(str(Refusal(incoming.place, reason)))
        except KeycoError as error:
            checked.refusals.append(str(Refusal(incoming.place, str(error))))
    return checked


def _check_unreviewed(row: StoredRecord, update: RecordUpdate) -> None:
    """A review's keyphrases can neither be dropped nor passed on to another work."""
    if update.afresh and Review.objects.standing().filter(record=row).exists():
        raise KeycoError(
            Message(
                "the id {identifier} belongs to “{old}”, which was reviewed, so “{new}” "
                "cannot replace it; delete it or undo its review first",
                identifier=row.identifier,
                old=heading(update.old),
                new=heading(update.new),
            )
        )
