"""Applying the change log to a model: all of it, or as much as a request has time for."""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import replace
from enum import Flag, auto
from uuid import UUID

from django.db import connection
from django.db.models import Q

from indexer.models import Change, Domain, KeyphraseStatus, StoredKeyphrase
from indexer.services.db.bulk import batches
from indexer.services.db.changes import log_from
from indexer.services.suggestions.model_cache import Checkpoint
from indexer.services.suggestions.training_data import indexed_records, keyphrases_of
from keyco.keyphrases import handle_of
from keyco.learning.model import DomainModel
from keyco.records import Record
from keyco.text.identification import record_language

# A request has time for each of these: about a tenth of a second.
FEW_RECORDS = 200
"""To analyse and count."""
FEW_KEYPHRASES = 2000
"""To index the labels of."""
FEW_USES = 500
"""To count again, for keyphrases that have changed."""

_OFFERED = KeyphraseStatus.APPROVED, KeyphraseStatus.PROPOSED


class Lag(Flag):
    """What a model lacks, which only a new one makes up for."""

    NONE = 0
    TRAINING = auto()
    IMPORT = auto()
    """The large batches of an import."""
    CHANGE = auto()
    """A part of some other change, which would have taken too long."""
    LOG = auto()
    """Its place in the log, which is pruned or another database's. It must not answer."""


def latest_training(domain: Domain) -> UUID | None:
    """Each review asks this, and the ORM takes longer to word it than to run it."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT stamp FROM indexer_training WHERE domain_id = %s ORDER BY id DESC LIMIT 1",
            [domain.pk],
        )
        return next((UUID(str(stamp)) for (stamp,) in cursor.fetchall()), None)


def catch_up(
    domain: Domain, checkpoint: Checkpoint, *, importing: bool = False, hurry: bool = False
) -> Lag:
    """Apply the changes that the model has not seen, and return what it lacks of them.

    Keeping pace with a large import would make every indexer wait. So while it is `importing`,
    its batches are skipped: they arrive all together, in the model that it trains when it ends.
    A `hurry` skips them too, and whatever else a request has no time for.
    """
    entries = log_from(domain, checkpoint.revision)
    if checkpoint.model.language != domain.language or not _continues(checkpoint, entries):
        return Lag.LOG
    if not (unseen := [each for each in entries if each[0] > checkpoint.revision]):
        return Lag.NONE
    lag = Lag.NONE if checkpoint.training == latest_training(domain) else Lag.TRAINING
    log = domain.changes.filter(revision__range=(unseen[0][0], unseen[-1][0])).order_by("revision")
    skipped = 0
    if importing or hurry:
        log, skipped = log.filter(deferrable=False), sum(deferrable for *_, deferrable in unseen)
    elif lag:
        return lag
    changes = list(log)
    if len(changes) + skipped < len(unseen):  # Pruned just now.
        return Lag.LOG
    if not hurry:
        _apply(domain, checkpoint.model, changes)
    elif not _apply_quickly(domain, checkpoint.model, changes):
        lag |= Lag.CHANGE
    checkpoint.move_to(*unseen[-1][:2])
    return lag | Lag.IMPORT if skipped else lag


def can_read(model: DomainModel, languages: Set[str]) -> bool:
    """Whether its labels are indexed for texts in these languages, or are few enough to be."""
    return len(model.vocabulary) <= FEW_KEYPHRASES or languages <= model.vocabulary.languages


def _continues(checkpoint: Checkpoint, entries: list[tuple[int, UUID, bool]]) -> bool:
    """Whether the log, from the model's revision on, begins where the model stands."""
    if checkpoint.revision:
        return bool(entries) and checkpoint.is_at(entries[0][1])
    return not entries or entries[0][0] == 1


def _apply(domain: Domain, model: DomainModel, changes: Collection[Change]) -> None:
    keyphrases = {pk for change in changes for pk in change.keyphrases}
    records = {identifier for change in changes for identifier in change.records}
    model.remove(records)
    model.put_keyphrases(keyphrases_of(domain, keyphrases))
    model.add(indexed_records(domain, records))


def _apply_quickly(domain: Domain, model: DomainModel, changes: Collection[Change]) -> bool:
    """Apply every review, and whatever else is small. Say whether that was all.

    Of the keyphrases that must wait, those that are no longer to be offered are withheld.
    """
    all_records = {identifier for change in changes for identifier in change.records}
    all_keyphrases = {pk for change in changes for pk in change.keyphrases}
    records = {each for c in changes if len(c.records) <= FEW_RECORDS for each in c.records}
    keyphrases = {pk for c in changes if len(c.keyphrases) <= FEW_KEYPHRASES for pk in c.keyphrases}
    model.remove(records)
    known = dict(_numbers(model, keyphrases))
    if records != all_records or model.uses[list(known.values())].sum() > FEW_USES:
        # Only the new ones stay: they have no uses to count again, and reviews need them.
        keyphrases -= {pk for pk, number in known.items() if model.vocabulary[number].label}
    model.put_keyphrases(keyphrases_of(domain, keyphrases))
    _withhold(model, all_keyphrases - keyphrases)
    stored = list(indexed_records(domain, records))
    readable = [_readable(model, record) for record in stored]
    model.add(readable)
    return records == all_records and keyphrases == all_keyphrases and readable == stored


def _withhold(model: DomainModel, ids: Set[int]) -> None:
    """Exclude those that are merged away or no longer offered. Labels and counts stay."""
    gone = Q(redirect__isnull=False) | ~Q(status__in=_OFFERED)
    for batch in batches(sorted(ids), 500):
        pks = StoredKeyphrase.objects.filter(gone, pk__in=batch).values_list("pk", flat=True)
        held = (model.vocabulary[number] for _, number in _numbers(model, pks))
        if excluded := [replace(each, excluded=True) for each in held if each.label]:
            model.vocabulary.put(excluded)
            model.version += 1


def _numbers(model: DomainModel, ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Yield the ids that the model knows, each with its number there."""
    if ids := list(ids):
        numbers = model.vocabulary.find([handle_of(pk) for pk in ids]).tolist()
        yield from ((pk, number) for pk, number in zip(ids, numbers, strict=True) if number >= 0)


def _readable(model: DomainModel, record: Record) -> Record:
    """Until the labels are indexed for its language, a record counts as one in the domain's."""
    if can_read(model, {record_language(record, model.language)}):
        return record
    return replace(record, language=model.language)
