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
from indexer.services.bulk import Turns
from indexer.services.importing.record_plan import plan_batch
from indexer.services.importing.record_writing import write_batch
from indexer.services.importing.reports import RecordReport
from indexer.services.importing.staging import Stage
from indexer.services.importing.tallies import Findings, Tally
from indexer.services.importing.target import (
    Stages,
    leave_trained,
    sole_language,
    stored,
    target_domain,
    unreported,
)
from indexer.services.spelling import respell
from keyco.errors import KeycoError
from keyco.formats import Entry, ReadOptions, read
from keyco.keyphrases import fold
from keyco.progress import Progress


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
    options = options or ReadOptions()
    domain = target_domain(slug, options.language)
    with closing(Stage()) as stage:
        report = _read(domain, paths, options, stage, pending, stages)
        domain = domain if dry_run else stored(domain)
        with stages("Comparing" if dry_run else "Importing", unit="records") as progress:
            _store(domain, stage, report, dry_run, progress)
    if not dry_run:
        leave_trained(domain, stages)
    return report


def _read(
    domain: Domain,
    paths: Sequence[Path],
    options: ReadOptions,
    stage: Stage,
    pending: bool,
    stages: Stages,
) -> RecordReport:
    """Fill the stage, and give a new domain its language."""
    found = Findings()
    with stages("Reading", unit="bytes") as progress:
        for item in read(paths, replace(options, language=domain.language), progress):
            found.add(item)
            if isinstance(item, Entry):
                record = replace(item.record, keyphrases=()) if pending else item.record
                stage.add(record, item.place)
    report = found.report(pending=pending)
    report.refusals += stage.refusals()
    report.repeats = stage.repeats
    if not stage:
        raise KeycoError(_nothing_usable(report.refusals))
    if not domain.language:
        domain.language = sole_language(domain, found.languages - {""})
        if "" in found.languages:
            # Such records may hold several languages, and a later import would take this one.
            stage.clear()
            return _read(domain, paths, options, stage, pending, stages)
    return report


def _nothing_usable(refusals: Sequence[str]) -> str:
    if not refusals:
        return "the files hold no record"
    more = len(refusals) - 1
    return refusals[0] + (f" (no record is usable: {more} more refused)" if more else "")


def _store(
    domain: Domain, stage: Stage, report: RecordReport, dry_run: bool, progress: Progress
) -> None:
    turns, tally = Turns(domain), Tally(domain, report)
    for arrivals in stage.batches():
        if dry_run:
            plan = plan_batch(domain, arrivals)
        else:
            folded = {each.id: fold(f"{each.title}\n{each.abstract}") for each in arrivals}
            with turns.take():
                plan = plan_batch(domain, arrivals)
                write_batch(domain, plan, folded)
        tally.add(plan)
        progress(report.added + report.updated + report.unchanged, len(stage))
    if not dry_run:
        respell(domain, turns)
