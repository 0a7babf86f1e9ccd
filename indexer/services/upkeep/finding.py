"""The jobs that make the lists. They read the records in batches, and keep only the best lines."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from heapq import nsmallest

from indexer.models import (
    Domain,
    Job,
    NewConcept,
    OmissionList,
    StoredOmission,
    StoredRecord,
)
from indexer.services.db.bulk import among, batches, reported_batches
from indexer.services.db.locking import locked
from indexer.services.suggestions.live_models import load_model
from indexer.services.suggestions.training_data import indexed_records, keyphrases_of
from indexer.services.upkeep.candidates import PER_SOURCE, candidates
from indexer.services.upkeep.declined import declined
from indexer.services.upkeep.editions import deprecated_in_use, successor_ids
from indexer.services.upkeep.lines import undecided
from indexer.services.vocabulary.keyphrases import suggestible_among
from keyco.explanations.reasons import similar_records
from keyco.keyphrases import handle_of
from keyco.learning.model import DomainModel
from keyco.omissions.conditional import OmissionFinder
from keyco.omissions.findings import Omission
from keyco.omissions.new_concepts import NewConceptFinder
from keyco.progress import Progress, silent
from keyco.records import Record

MAX_LINES = 1000
LOWEST_PROBABILITY = 0.25
LOWEST_SCORE_FOR_A_CONCEPT = 0.045
_SAMPLE = 2000
_BATCH = 500

Judge = Callable[[list[Record], float], Iterable[Omission]]
"""Gives what these records lack with at least this score."""
Found = list[tuple[int, Omission]]
"""Each with the id of its record's row."""


def run_find_omissions(job: Job, progress: Progress) -> dict[str, int]:
    domain = job.domain
    model, records = _model(domain), _indexed(domain)
    sample = records[:: len(records) // _SAMPLE + 1]
    finder = OmissionFinder(model, [each for _, batch in _read(domain, sample) for each in batch])
    found = _best(domain, records, finder.find, LOWEST_PROBABILITY, progress)
    _store(domain, OmissionList.ANY_KEYPHRASE, _rows(domain, model, found))
    return {"records": len(records), "lines": len(found), "full": len(found) == MAX_LINES}


def run_find_records(job: Job, progress: Progress) -> dict[str, int]:
    domain, asked = job.domain, job.params["concepts"]
    concepts = list(keyphrases_of(domain, suggestible_among(domain, asked)))
    successors = {row.pk: successor_ids(row) for row in deprecated_in_use(domain)}
    model, records = _model(domain), _indexed(domain)
    if 2 * PER_SOURCE * len(concepts) < len(records):
        likely = set[int]().union(*(candidates(domain, each, successors) for each in concepts))
        records = [pk for pk in records if pk in likely]
    handles = {handle_of(pk): set(map(handle_of, after)) for pk, after in successors.items()}
    judge = NewConceptFinder(model, concepts, handles).find
    found = _best(domain, records, judge, LOWEST_SCORE_FOR_A_CONCEPT, progress)
    rows, full = _rows(domain, model, found), len(found) == MAX_LINES
    with locked(domain):
        _store(domain, OmissionList.NEW_CONCEPTS, rows, set(asked))
        for batch in () if full else batches(asked):
            NewConcept.objects.filter(pk__in=among(batch)).delete()
    return {"records": len(records), "lines": len(found), "full": full}


def _model(domain: Domain) -> DomainModel:
    """Closed, it offers no proposal and no new phrase. An encoder would take many times as long."""
    model = load_model(domain)
    model.closed = True
    return model


def _indexed(domain: Domain) -> list[int]:
    return sorted(domain.records.indexed().values_list("pk", flat=True))


def _read(
    domain: Domain, records: Sequence[int], progress: Progress = silent
) -> Iterator[tuple[dict[str, int], list[Record]]]:
    """Yield them in batches, each with its rows' ids by identifier."""
    for batch in reported_batches(records, _BATCH, progress):
        ids = dict(StoredRecord.objects.filter(pk__in=batch).values_list("identifier", "pk"))
        yield ids, list(indexed_records(domain, ids))


def _best(
    domain: Domain, records: Sequence[int], judge: Judge, lowest: float, progress: Progress
) -> Found:
    """Return the best lines that nobody has declined. Of two as good, the older record's wins."""
    best: Found = []
    for ids, batch in _read(domain, records, progress):
        bar = best[-1][1].score if len(best) == MAX_LINES else lowest
        found = [(ids[each.record.id], each) for each in judge(batch, bar)]
        refused = declined({pk for pk, _ in found})
        best += [(pk, each) for pk, each in found if each.keyphrase.id not in refused[pk]]
        best = nsmallest(MAX_LINES, best, key=lambda line: -line[1].score)
    return best


def _rows(domain: Domain, model: DomainModel, found: Found) -> list[StoredOmission]:
    neighbours = _neighbours(model, found)
    return [
        StoredOmission(
            domain=domain,
            record_id=pk,
            keyphrase_id=each.keyphrase.id or 0,
            score=each.score,
            digest=each.record.digest,
            reasons={
                "spans": each.spans,
                "companion": each.companion and (each.companion.keyphrase.id, *each.companion[1:]),
                "neighbours": neighbours.get((pk, each.keyphrase.id), []),
            },
        )
        for pk, each in found
    ]


def _neighbours(model: DomainModel, found: Found) -> dict[tuple[int, int | None], list[str]]:
    """Map a record and a keyphrase that its text does not name to similar records that have it."""
    records, unnamed = {pk: each.record for pk, each in found}, defaultdict(list)
    for pk, each in found:
        if not each.spans:
            unnamed[pk].append(each.keyphrase)
    return {
        (pk, keyphrase.id): [each.record_id for each in similar]
        for pk, lacked in unnamed.items()
        for keyphrase, similar in zip(
            lacked, similar_records(model, records[pk], lacked), strict=True
        )
    }


def _store(
    domain: Domain,
    which: OmissionList,
    rows: Sequence[StoredOmission],
    keyphrases: Collection[int] | None = None,
) -> None:
    """Replace the list's undecided lines, or those of some keyphrases.

    One that is found again keeps its row, so a page that shows it goes on working.
    """
    with locked(domain):
        records = StoredRecord.objects.filter(pk__in=among({row.record_id for row in rows}))
        remaining = set(records.values_list("pk", flat=True))
        new = {(row.record_id, row.keyphrase_id): row for row in rows if row.record_id in remaining}
        old = undecided(domain.omissions.filter(list=which))
        gone = [
            pk
            for pk, record, keyphrase in old.values_list("pk", "record", "keyphrase")
            if (record, keyphrase) not in new and (keyphrases is None or keyphrase in keyphrases)
        ]
        for batch in batches(gone):
            StoredOmission.objects.filter(pk__in=among(batch)).delete()
        for row in new.values():
            row.list = which
        StoredOmission.objects.bulk_create(
            new.values(),
            update_conflicts=True,
            unique_fields=["record", "keyphrase", "list"],
            update_fields=["score", "digest", "reasons"],
        )
