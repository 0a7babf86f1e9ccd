"""Importing records.

Every file is read before anything is written, so an import that is refused changes nothing. Each
batch is then compared with the domain and written in one transaction, so a rerun completes an
import that was broken off.
"""

import dataclasses
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from indexer.models import Domain, Job, RecordImport
from indexer.services.db.locking import ShortTransactions
from indexer.services.transfer.importing.history import begin_import, check_not_undone
from indexer.services.transfer.importing.known_ids import check_batch
from indexer.services.transfer.importing.record_plan import plan_batch
from indexer.services.transfer.importing.record_writing import write_batch
from indexer.services.transfer.importing.report_counts import ChangeCounts, FileCounts
from indexer.services.transfer.importing.reports import RecordReport
from indexer.services.transfer.importing.spool import Spool
from indexer.services.transfer.importing.stages import Stages, unreported
from indexer.services.transfer.importing.target import sole_language, stored, target_domain
from indexer.services.transfer.importing.transactions import importing
from indexer.services.vocabulary.spelling import respell_all
from keyco.errors import KeycoError
from keyco.formats import Entry, Paths, ReadOptions, read, rereadable
from keyco.formats.cleaning import clean
from keyco.formats.files import File
from keyco.messages import Message, to_json


def import_records(
    slug: str,
    paths: Sequence[Path | File],
    options: ReadOptions | None = None,
    *,
    pending: bool = False,
    replace: bool = False,
    id_prefix: str = "",
    dry_run: bool = False,
    stages: Stages = unreported,
    job: Job | None = None,
) -> RecordReport:
    """Import files, folders or archives into a domain, created if new, and leave it trained.

    `replace` takes a different work's text under a known id.
    """
    options = dataclasses.replace(options or ReadOptions(), needs_keyphrases=not pending)
    domain = target_domain(slug, options.language)
    with closing(Spool(clean(id_prefix).lstrip())) as spool:
        with rereadable(paths) as files:
            report = _read(domain, files, options, spool, pending, stages)
        if dry_run:
            _compare(domain, spool, report, replace, stages)
            return report
        domain = stored(domain)
        record_import = begin_import(domain, [file.name for file in files], job)
        report.number = record_import.number
        with importing(domain, stages) as transactions:
            _write(transactions, record_import, spool, report, replace, stages)
            spool.close()  # Training needs the memory.
            record_import.finished, record_import.report = True, to_json(dataclasses.asdict(report))
            record_import.save(update_fields=["finished", "report"])
    return report


def _read(
    domain: Domain,
    paths: Paths,
    options: ReadOptions,
    spool: Spool,
    pending: bool,
    stages: Stages,
) -> RecordReport:
    """Fill the spool, and give a new domain its language."""
    found = FileCounts()
    with stages("Reading", unit="bytes") as progress:
        for item in read(paths, dataclasses.replace(options, language=domain.language), progress):
            found.add(item)
            if isinstance(item, Entry):
                record = dataclasses.replace(item.record, keyphrases=()) if pending else item.record
                spool.add(record, item.place)
    report = found.report(pending=pending)
    report.refusals += spool.refusals()
    report.repeats = spool.repeats
    if not spool:
        raise KeycoError(_nothing_usable(report.refusals))
    if not domain.language:
        domain.language = sole_language(domain, found.languages - {""})
        if "" in found.languages:
            # Such records may hold several languages, and a later import would take this one.
            spool.clear()
            return _read(domain, paths, options, spool, pending, stages)
    return report


def _nothing_usable(refusals: Sequence[str]) -> str:
    if not refusals:
        return Message("the files hold no record")
    more = len(refusals) - 1
    if not more:
        return refusals[0]
    return Message(
        "{refusal} (no record is usable: {more} more refused)", refusal=refusals[0], more=more
    )


def _compare(
    domain: Domain, spool: Spool, report: RecordReport, replace: bool, stages: Stages
) -> None:
    counts = ChangeCounts(domain, report)
    with stages("Comparing", unit="records") as progress:
        for batch in spool.batches():
            checked = check_batch(domain, batch, replace=replace)
            counts.add(checked, plan_batch(domain, checked))
            progress(counts.records, len(spool))


def _write(
    transactions: ShortTransactions,
    record_import: RecordImport,
    spool: Spool,
    report: RecordReport,
    replace: bool,
    stages: Stages,
) -> None:
    domain = transactions.domain
    counts = ChangeCounts(domain, report)
    with stages("Importing", unit="records") as progress:
        for batch in spool.batches():
            with transactions.begin():
                check_not_undone(record_import)
                checked = check_batch(domain, batch, replace=replace)
                plan = plan_batch(domain, checked)
                write_batch(domain, plan, record_import)
            counts.add(checked, plan)
            progress(counts.records, len(spool))
        respell_all(transactions, mark=False)
