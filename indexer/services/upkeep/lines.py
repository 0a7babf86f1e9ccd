"""The lists as indexers read them. Each line is checked against what has changed since the job."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, islice

from django.db.models import Exists, OuterRef, Q, QuerySet

from indexer.models import (
    Domain,
    Draft,
    Indexing,
    Label,
    RecordStatus,
    Review,
    StoredKeyphrase,
    StoredOmission,
    StoredRecord,
)
from indexer.services.db.bulk import among
from indexer.services.records.queued import open_for_review
from indexer.services.upkeep.declined import declined
from indexer.services.upkeep.editions import successor_ids
from indexer.services.vocabulary.keyphrases import suggestible_among
from indexer.services.vocabulary.relations import relatives
from keyco.keyphrases import Keyphrase
from keyco.omissions.findings import has_already


class LineState(StrEnum):
    OPEN = "open"
    ADDED = "added"
    DISMISSED = "dismissed"
    BUSY = "busy"
    """Its record is in the queue or in someone's hands. A review from here would end their work."""
    OUTDATED = "outdated"


@dataclass(frozen=True, slots=True)
class OmissionLine:
    row: StoredOmission
    state: LineState
    carried: list[StoredKeyphrase]
    replaced: list[StoredKeyphrase]
    """The record's deprecated keyphrases that this one succeeds, and so would replace."""
    broader: list[StoredKeyphrase]
    related: list[StoredKeyphrase]
    neighbours: list[StoredRecord]

    @property
    def companion(self) -> tuple[StoredKeyphrase, int, int] | None:
        """The record's keyphrase that goes with it, its other records, and those with both."""
        pk, records, shared = self.row.reasons["companion"] or (None, 0, 0)
        return next(((each, records, shared) for each in self.carried if each.pk == pk), None)


def is_added() -> Q:
    undone = Exists(Review.objects.filter(undoes=OuterRef("review")))
    return Q(~undone, review__isnull=False)


def undecided(rows: QuerySet[StoredOmission]) -> QuerySet[StoredOmission]:
    return rows.filter(~is_added(), dismissed=False)


def decided(rows: QuerySet[StoredOmission]) -> QuerySet[StoredOmission]:
    """Return those that are added or dismissed, latest first."""
    dated = rows.filter(is_added() | Q(dismissed=True), decided_at__isnull=False)
    return dated.order_by("-decided_at", "-pk")


def lines_to_decide(
    domain: Domain, rows: QuerySet[StoredOmission], after: int, count: int
) -> list[OmissionLine]:
    """Return the best lines that still hold, below the row `after` if that is still there."""
    waiting = undecided(rows)
    if last := rows.filter(pk=after).first():
        waiting = waiting.filter(Q(score__lt=last.score) | Q(score=last.score, pk__gt=last.pk))
    ids = iter(waiting.order_by("-score", "pk").values_list("pk", flat=True))
    lines: list[OmissionLine] = []
    # Each batch is twice as long as the last, so that a long run of outdated lines is soon passed.
    size = count
    while len(lines) < count and (batch := list(islice(ids, size))):
        lines += (line for line in lines_of(domain, batch) if line.state != LineState.OUTDATED)
        size *= 2
    return lines[:count]


def lines_of(domain: Domain, ids: Sequence[int]) -> list[OmissionLine]:
    """Return these rows as they stand now, in order, in a fixed number of queries."""
    selected = StoredOmission.objects.filter(pk__in=among(ids)).annotate(added=is_added())
    rows = selected.select_related("record", "keyphrase").defer("record__folded").in_bulk()
    return list(_lines(domain, [rows[pk] for pk in ids if pk in rows]))


def _lines(domain: Domain, rows: Sequence[StoredOmission]) -> Iterator[OmissionLine]:
    records, keyphrases = {row.record_id for row in rows}, {row.keyphrase_id for row in rows}
    carried = _carried(records)
    named = _with_synonyms([*(row.keyphrase for row in rows), *chain(*carried.values())])
    refused, allowed = declined(records), suggestible_among(domain, keyphrases)
    links, neighbours = relatives(keyphrases), _neighbours(domain, rows)
    busy = _busy(records)
    for row in rows:
        record, own, pk = row.record, carried[row.record_id], row.keyphrase_id
        record.domain = domain
        replaced = [each for each in own if pk in successor_ids(each)]
        if row.dismissed or row.added:  # type: ignore[attr-defined]
            state = LineState.DISMISSED if row.dismissed else LineState.ADDED
        elif (
            (record.status, record.digest) != (RecordStatus.INDEXED, row.digest)
            or pk not in allowed
            or pk in refused[record.pk]
            or has_already((named[each.pk] for each in own if each not in replaced), named[pk])
        ):
            state = LineState.OUTDATED
        else:
            state = LineState.BUSY if record.pk in busy else LineState.OPEN
        yield OmissionLine(
            row,
            state,
            own,
            replaced,
            [each for each in own if each.pk in links[pk].broader],
            [each for each in own if each.pk in links[pk].related],
            [neighbours[each] for each in row.reasons["neighbours"] if each in neighbours],
        )


def _busy(records: Collection[int]) -> set[int]:
    """A draft of an earlier version, as a referral leaves behind, has nothing more to lose."""
    drafts = Draft.objects.filter(record=OuterRef("pk"), version=OuterRef("version"), edited=True)
    busy = StoredRecord.objects.filter(open_for_review() | Exists(drafts))
    return set(busy.filter(pk__in=among(records)).values_list("pk", flat=True))


def _carried(records: Collection[int]) -> defaultdict[int, list[StoredKeyphrase]]:
    uses = list(
        Indexing.objects.filter(record__in=among(records)).values_list("record", "keyphrase")
    )
    rows = StoredKeyphrase.objects.filter(pk__in=among({pk for _, pk in uses}))
    by_id = rows.only("label", "uri", "status", "successor", "successors").in_bulk()
    found = defaultdict(list)
    for record, pk in uses:
        found[record].append(by_id[pk])
    return found


def _with_synonyms(rows: Collection[StoredKeyphrase]) -> dict[int, Keyphrase]:
    texts = defaultdict(list)
    labels = Label.objects.filter(keyphrase__in=among({row.pk for row in rows}))
    for pk, text in labels.values_list("keyphrase", "text"):
        texts[pk].append(text)
    return {row.pk: Keyphrase(row.label, synonyms=tuple(texts[row.pk]), id=row.pk) for row in rows}


def _neighbours(domain: Domain, rows: Sequence[StoredOmission]) -> dict[str, StoredRecord]:
    identifiers = {each for row in rows for each in row.reasons["neighbours"]}
    found = domain.records.filter(identifier__in=identifiers).only("identifier", "title", "domain")
    return {record.identifier: record for record in found}
