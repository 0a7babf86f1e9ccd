"""Importing a thesaurus, new or in a new edition."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from indexer.services.db.locking import ShortTransactions
from indexer.services.transfer.importing.duplicate_subjects import drop_duplicate_subjects
from indexer.services.transfer.importing.entries import DEPRECATED, KeyphraseState, load_vocabulary
from indexer.services.transfer.importing.reports import VocabularyReport
from indexer.services.transfer.importing.stages import Stages, unreported
from indexer.services.transfer.importing.target import sole_language, stored, target_domain
from indexer.services.transfer.importing.transactions import importing
from indexer.services.transfer.importing.vocabulary_plan import VocabularyPlan, plan_vocabulary
from indexer.services.transfer.importing.vocabulary_writing import (
    OutdatedPlan,
    write_vocabulary_plan,
)
from indexer.services.vocabulary.spelling import respell
from keyco.errors import KeycoError
from keyco.formats import VOCABULARY_FORMATS, ReadOptions, read_vocabulary
from keyco.keyphrases import Keyphrase
from keyco.progress import Progress

_MAX_PLANS = 20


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
        with importing(stored(domain), stages) as transactions:
            with stages("Importing", unit="changes") as progress:
                _write(transactions, plan, files, keep_missing, progress)
            del plan, read, concepts, files  # Training needs the memory.
    return report


def _write(
    transactions: ShortTransactions,
    plan: VocabularyPlan,
    files: Sequence[Sequence[Keyphrase]],
    keep_missing: bool,
    progress: Progress,
) -> None:
    """Carry out the plan. If someone edits a keyphrase that is part of it, plan the rest anew."""
    for _ in range(_MAX_PLANS):
        try:
            write_vocabulary_plan(transactions, plan, progress)
        except OutdatedPlan:
            plan = plan_vocabulary(
                files, load_vocabulary(transactions.domain), keep_missing=keep_missing
            )
        else:
            drop_duplicate_subjects(transactions)
            respell(transactions)
            return
    raise KeycoError(
        "the vocabulary keeps changing, perhaps through another import: "
        "import these files again when that has ended"
    )


def _report(plan: VocabularyPlan) -> VocabularyReport:
    report = VocabularyReport(
        withdrawn=[_shown(plan.after[key]) for key in plan.withdrawn],
        matched=len(plan.matched),
        unmatched=len(plan.unmatched),
        offers=plan.offers,
        unlabelled=sum(not entry.label for entry in plan.after.values()),
    )
    for new in filter(None, map(plan.after.get, plan.stated)):
        report.loose_links += len(new.loose_links)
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


def _shown(entry: KeyphraseState) -> str:
    return entry.label or entry.uri
