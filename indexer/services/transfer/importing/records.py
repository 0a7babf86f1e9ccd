"""Importing records.

Every file is read before anything is written, so an import that is refused changes nothing. Each
batch is then compared with the domain and written in one transaction, so a rerun completes an
import that was broken off.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from indexer.models import Domain
from indexer.services.db.locking import ShortTransactions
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
from keyco.keyphrases import fold
from keyco.records import Record


def import_records(
    slug: str,
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    *,
    pending: bool = False,
    dry_run: bool = False,
    stages: Stages = unreported,
) -> RecordReport:
    """Import files, folders or archives into a domain, created if new, and leave it trained."""
    options = replace(options or ReadOptions(), needs_keyphrases=not pending)
    domain = target_domain(slug, options.language)
    with closing(Spool()) as spool:
        with rereadable(paths) as files:
            report = _read(domain, files, options, spool, pending, stages)
        if dry_run:
            _compare(domain, spool, report, stages)
            return report
        with importing(stored(domain), stages) as transactions:
            _write(transactions, spool, report, stages)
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
        for item in read(paths, replace(options, language=domain.language), progress):
            found.add(item)
            if isinstance(item, Entry):
                record = replace(item.record, keyphrases=()) if pending else item.record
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
        return "the files hold no record"
    more = len(refusals) - 1
    return refusals[0] + (f" (no record is usable: {more} more refused)" if more else "")


def _compare(domain: Domain, spool: Spool, report: RecordReport, stages: Stages) -> None:
    counts = ChangeCounts(domain, report)
    with stages("Comparing", unit="records") as progress:
        for batch in spool.batches():
            counts.add(plan_batch(domain, batch))
            progress(counts.records, len(spool))


def _write(
    transactions: ShortTransactions, spool: Spool, report: RecordReport, stages: Stages
) -> None:
    domain = transactions.domain
    counts = ChangeCounts(domain, report)
    with stages("Importing", unit="records") as progress:
        for batch in spool.batches():
            folded = {each.id: fold(Record("", each.title, each.abstract).text) for each in batch}
            with transactions.begin():
                plan = plan_batch(domain, batch)
                write_batch(domain, plan, folded)
            counts.add(plan)
            progress(counts.records, len(spool))
        respell_all(transactions)
