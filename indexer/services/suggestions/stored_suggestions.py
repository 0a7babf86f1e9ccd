"""Suggestions for a domain's pending records, stored for their review."""

from indexer.models import Domain, Job, RecordStatus, StoredRecord, StoredSuggestions
from indexer.services.db.bulk import batches, update_rows
from indexer.services.db.locking import locked
from indexer.services.records.reading import stored_records
from indexer.services.suggestions.annotating import Annotated, Request, annotate_here
from keyco.progress import Progress
from keyco.suggestions import Ranking

_BATCH = 200


def storing(domain: Domain, annotated: Annotated) -> Annotated:
    """Pass the rankings on, and store those whose record has not changed meanwhile."""
    for batch in batches(annotated, _BATCH):
        _store(domain, {(record.id, record.digest): ranking for record, ranking in batch})
        yield from batch


def run_annotate(job: Job, progress: Progress) -> dict[str, int]:
    pending = stored_records(job.domain, RecordStatus.PENDING, progress)
    annotated = annotate_here(job.domain, pending, Request())
    return {"records": sum(1 for _ in storing(job.domain, annotated))}


def _store(domain: Domain, rankings: dict[tuple[str, str], Ranking]) -> None:
    with locked(domain):
        rows = domain.records.filter(identifier__in=[identifier for identifier, _ in rankings])
        by_pk = {
            pk: rankings[name, digest]
            for pk, status, name, digest in rows.values_list("pk", "status", "identifier", "digest")
            if status == RecordStatus.PENDING and (name, digest) in rankings
        }
        StoredSuggestions.objects.filter(pk__in=by_pk).delete()
        StoredSuggestions.objects.bulk_create(
            StoredSuggestions(record_id=pk, suggestions=ranking.as_json())
            for pk, ranking in by_pk.items()
        )
        known = [(r.expected_f1, pk) for pk, r in by_pk.items() if r.expected_f1 is not None]
        update_rows(StoredRecord, ["expected_f1"], known)
