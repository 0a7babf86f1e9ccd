"""Importing a thesaurus, a part of one, or a new edition.

Each batch is compared with the stored descriptions and written in one transaction. So managers can
go on deciding meanwhile, and a rerun completes an import that was broken off.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from indexer.models import Domain, Thesaurus
from indexer.services.db.bulk import batches
from indexer.services.db.locking import ShortTransactions
from indexer.services.transfer.importing.editions import Edition, EntryChange
from indexer.services.transfer.importing.pinning import pin
from indexer.services.transfer.importing.reports import VocabularyReport
from indexer.services.transfer.importing.stages import Stages, unreported
from indexer.services.transfer.importing.target import sole_language, stored, target_domain
from indexer.services.transfer.importing.thesauri import thesaurus_for
from indexer.services.transfer.importing.transactions import importing
from indexer.services.transfer.importing.vocabulary_report import VocabularyPreview
from indexer.services.upkeep.editions import has_indexed_records, note_new_concepts
from indexer.services.vocabulary.deriving.storing import derive_again
from indexer.services.vocabulary.descriptions import entries_of, relations_of, store_entries
from indexer.services.vocabulary.spelling import respell_all
from indexer.services.vocabulary.types import cover_again
from keyco.errors import KeycoError
from keyco.formats import VOCABULARY_FORMATS, ParsedVocabulary, ReadOptions, read_vocabulary
from keyco.messages import Message
from keyco.progress import Progress
from keyco.thesauri.concepts import key_of

_BATCH = 500


def import_vocabulary(
    slug: str,
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    *,
    thesaurus: str = "",
    complete: bool = False,
    dry_run: bool = False,
    stages: Stages = unreported,
) -> VocabularyReport:
    """Import vocabulary files into a domain, created if new, and leave it trained.

    If they are `complete`, the thesaurus's concepts that they lack are deprecated.
    """
    options = options or ReadOptions()
    domain = target_domain(slug, options.language)
    with stages("Reading", unit="files") as progress:
        read = read_vocabulary(paths, replace(options, language=domain.language), progress)
    if complete and read.refusals:
        raise KeycoError(
            Message(
                "{refusal} (so these files cannot pass for --complete)", refusal=read.refusals[0]
            )
        )
    domain.language = domain.language or sole_language(domain, read.languages)
    target = thesaurus_for(domain, read, thesaurus, complete)
    edition = Edition(domain, read, target, complete)
    changes = list(edition.changes(edition.keys()))
    report = _report(domain, read, target, changes)
    if target.pk and has_indexed_records(domain):
        report.new_concepts = report.added
    if not dry_run:
        with importing(stored(domain), stages) as transactions:
            with transactions.begin():
                renamed = _save(target, transactions.domain)
            edition.compare_with(transactions.domain)
            with stages("Importing", unit="changes") as progress:
                _write(
                    transactions,
                    edition,
                    changes,
                    progress,
                    new_to_records=bool(report.new_concepts),
                )
            if renamed:
                _derive_concepts(transactions, target)
            del read, edition, changes  # Training needs the memory.
    return report


def _report(
    domain: Domain, read: ParsedVocabulary, thesaurus: Thesaurus, changes: Sequence[EntryChange]
) -> VocabularyReport:
    report = VocabularyPreview(domain, changes).report(len(read.concepts))
    report.thesaurus = thesaurus.name
    report.formats = [VOCABULARY_FORMATS[name].title for name in read.formats]
    report.refusals = [str(refusal) for refusal in read.refusals]
    ends = (key_of(end) for each in read.descriptions.values() for _, end in relations_of(each))
    links = [key for key in ends if key not in read.descriptions]
    known = {key for key, _ in entries_of(domain, links)}
    report.loose_links = sum(key not in known for key in links)
    return report


def _save(thesaurus: Thesaurus, domain: Domain) -> bool:
    """Return whether its name changes. Another import may have brought it meanwhile."""
    same = domain.thesauri.filter(name=thesaurus.name).values_list("pk", flat=True)
    thesaurus.domain, thesaurus.pk = domain, thesaurus.pk or same.first()
    before = domain.thesauri.filter(pk=thesaurus.pk)
    renamed = before.exclude(name=thesaurus.name, named=thesaurus.named).exists()
    thesaurus.save()
    return renamed


def _derive_concepts(transactions: ShortTransactions, thesaurus: Thesaurus) -> None:
    """A thesaurus's name is its concepts' scheme."""
    for keys in batches(list(thesaurus.descriptions.values_list("key", flat=True)), _BATCH):
        with transactions.begin():
            derive_again(transactions.domain, keys)


def _write(
    transactions: ShortTransactions,
    edition: Edition,
    changes: Sequence[EntryChange],
    progress: Progress,
    *,
    new_to_records: bool,
) -> None:
    domain = transactions.domain
    # Before any label changes, since two concepts may swap theirs.
    pin(transactions, edition.losing_labels(changes))
    for number, keys in enumerate(batches((each.key for each in changes), _BATCH)):
        with transactions.begin():
            batch = list(edition.changes(keys))
            entries = {each.key: each.new for each in batch}
            changed, relinked = store_entries(domain, entries)
            derive_again(domain, changed, relinked=relinked, entries=entries)
            if new_to_records:
                note_new_concepts(domain, (each.key for each in batch if each.adds))
        progress(number * _BATCH + len(keys), len(changes))
    respell_all(transactions)
    cover_again(transactions)
    with transactions.begin():
        domain.thesauri.filter(named=False, descriptions=None).delete()
