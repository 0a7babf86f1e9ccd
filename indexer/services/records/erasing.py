"""Removing what is left of deleted records, outside their own rows."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db import transaction

from indexer.models import (
    DeliveredRecord,
    Delivery,
    DeliveryPart,
    Domain,
    Job,
    JobFile,
    StoredRecord,
)
from indexer.services.db.cache_files import remove_cache_files
from indexer.services.db.vacuuming import vacuum_after_commit
from indexer.services.jobs.scheduling import start_job
from indexer.services.records.updates import heading
from keyco.records import Record


def erase_traces(domain: Domain, *, retrain: bool) -> None:
    """Call this in the transaction that deletes some of a domain's records.

    Any upload, download or preview may hold them. So may a model, if they were indexed: give
    `retrain` then, unless the caller trains the domain itself.
    """
    finished = domain.jobs.filter(chunk=False).exclude(status__in=Job.UNFINISHED)
    finished.filter(params__dry_run=True).delete()
    JobFile.objects.filter(job__in=finished).delete()
    if retrain:
        transaction.on_commit(partial(remove_cache_files, domain.pk))
        if not domain.jobs.filter(kind="train", status=Job.Status.QUEUED).exists():
            start_job("train", domain)
    vacuum_after_commit()


def erase_deliveries(row: StoredRecord) -> None:
    """Delete the files of the deliveries that hold a record. They stay listed."""
    held = DeliveredRecord.objects.filter(identifier=row.identifier)
    found = held.values_list("delivery", "delivery__domain")
    pks = [pk for pk, domain in found if domain == row.domain_id]
    Delivery.objects.filter(pk__in=pks).update(erased=True)
    DeliveryPart.objects.filter(delivery__in=pks).delete()
    held.filter(delivery__in=pks).delete()


def erase_titles(row: StoredRecord) -> None:
    """Cut a record's titles from the reports of imports and undos, before it is deleted.

    Its id stays. A title may also stand under another id, by which it was once refused.
    """
    domain, identifier = row.domain, row.identifier
    titles = set(_titles(row))
    naming = f"{identifier} “"

    def without(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(without, value))
        if not isinstance(value, dict):
            return f"{identifier} …" if str(value).startswith(naming) else value
        # A refusal is stored with the values of its message, two of which are titles.
        return {
            name: "…"
            if name in ("old", "new") and (value.get("id") == identifier or each in titles)
            else without(each)
            for name, each in value.items()
        }

    jobs = domain.jobs.filter(kind__in=("import_records", "undo_import"))
    for rows, field in (
        (domain.imports, "report"),
        (domain.imports, "undo_report"),
        (jobs, "result"),
    ):
        for pk, report in rows.values_list("pk", field):
            if (erased := without(report)) != report:
                rows.filter(pk=pk).update(**{field: erased})


def _titles(row: StoredRecord) -> Iterator[str]:
    """Yield each title that it has had. After an undo, only a report may remember one."""
    contents = row.edits.filter(before__has_key="content").values_list("before__content", flat=True)
    yield from map(heading, (row.as_value(), *map(Record.from_json, contents)))
    start = f"{row.identifier} “"
    for report in row.domain.imports.values_list("report", flat=True):
        for line in report["corrected"] + report["replaced"] if report else ():
            if line.startswith(start):
                yield from line.removeprefix(start).removesuffix("”").split("” → “")
