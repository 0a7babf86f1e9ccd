"""Importing a thesaurus, new or in a new edition."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from indexer.services.importing.entries import DEPRECATED, Entry, load_vocabulary
from indexer.services.importing.reports import VocabularyReport
from indexer.services.importing.target import (
    Stages,
    leave_trained,
    sole_language,
    stored,
    target_domain,
    unreported,
)
from indexer.services.importing.vocabulary_plan import VocabularyPlan, plan_vocabulary
from indexer.services.importing.vocabulary_writing import write_vocabulary_plan
from keyco.formats import VOCABULARY_FORMATS, ReadOptions, read_vocabulary


def import_vocabulary(
    slug: str,
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    *,
    keep_missing: bool = False,
    dry_run: bool = False,
    stages: Stages = unreported,
) -> VocabularyReport:
    """Import vocabulary files into a domain, created if new, and leave it trained.

    Unless `keep_missing`, a new edition of an earlier file deprecates what it leaves out.
    """
    options = options or ReadOptions()
    domain = target_domain(slug, options.language)
    with stages("Reading", unit="files") as progress:
        read = read_vocabulary(paths, replace(options, language=domain.language), progress)
    domain.language = domain.language or sole_language(domain, read.languages)
    concepts = {concept.key: concept for concept in read.keyphrases}
    files = [[concepts[key] for key in keys] for keys in read.files]
    plan = plan_vocabulary(files, load_vocabulary(domain), keep_missing=keep_missing)
    report = _report(plan)
    report.formats = [VOCABULARY_FORMATS[name].title for name in read.formats]
    report.refusals = [str(refusal) for refusal in read.refusals]
    report.unchanged = len(concepts) - report.added - report.updated
    report.unchanged -= len(report.renamed) + len(report.deprecated)
    if not dry_run:
        domain = stored(domain)
        with stages("Importing", unit="changes") as progress:
            write_vocabulary_plan(domain, plan, progress)
        del plan, read, concepts, files  # Training needs the memory.
        leave_trained(domain, stages)
    return report


def _report(plan: VocabularyPlan) -> VocabularyReport:
    report = VocabularyReport(
        withdrawn=[_shown(plan.after[key]) for key in plan.withdrawn],
        matched=len(plan.matched),
        unmatched=len(plan.unmatched),
        offers=plan.offers,
        unlabelled=sum(not entry.label for entry in plan.after.values()),
        loose_links=plan.loose_links,
    )
    for new in filter(None, map(plan.after.get, plan.stated)):
        old = plan.before.get(new.key)
        if old is None or not old.stated:
            report.added += 1
        elif new.status == DEPRECATED != old.status:
            successor = plan.after.get(new.successor)
            report.deprecated.append(_shown(new) + (f" → {_shown(successor)}" if successor else ""))
        elif old.label and new.label != old.label:
            report.renamed.append(f"{old.label} → {new.label}")
        elif new != old:
            report.updated += 1
    return report


def _shown(entry: Entry) -> str:
    return entry.label or entry.uri
