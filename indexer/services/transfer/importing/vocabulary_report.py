"""What a vocabulary import would do to what everyone sees. Nothing is written here."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from indexer.models import (
    CURRENT_LABEL_KINDS,
    ConflictKind,
    Domain,
    Indexing,
    KeyphraseStatus,
    StoredKeyphrase,
)
from indexer.services.db.bulk import among, batches
from indexer.services.transfer.importing.editions import EntryChange
from indexer.services.transfer.importing.reports import VocabularyReport
from indexer.services.vocabulary.conflicts import conflict_sentence
from indexer.services.vocabulary.deriving.keyphrases import Derived, derive
from indexer.services.vocabulary.deriving.loading import load_layers
from indexer.services.vocabulary.descriptions import ThesaurusEntry
from indexer.services.vocabulary.keyphrases import vocabulary_of
from indexer.services.vocabulary.names import ids_by_key, labels_with_keys
from keyco.keyphrases import label_key
from keyco.thesauri.concepts import concept_of, is_concept, key_of, links_of, texts_of
from keyco.thesauri.statements import PREFERRED, REPLACED_BY, REPLACES


class _Row(NamedTuple):
    label: str
    status: str
    matches: Container[str]
    in_use: bool


class VocabularyPreview:
    """Sets the keyphrases as they are against the same, derived with the changed entries."""

    def __init__(self, domain: Domain, changes: Sequence[EntryChange]) -> None:
        self._changes = changes
        self._rows: dict[str, _Row] = {}
        self._used: defaultdict[str, set[str]] = defaultdict(set)
        """The spellings in which records carry each keyphrase."""
        self._unlabelled: set[str] = set()
        in_conflict: list[str] = []
        if domain.pk:
            in_conflict += domain.conflicts.values_list("keyphrase__key", flat=True)
            uses = Indexing.with_duplicates.filter(chosen__domain=domain).order_by()
            for key, spelling in uses.values_list("chosen__key", "spelling").distinct():
                self._used[key].add(spelling)
            blank = vocabulary_of(domain).filter(label="")
            self._unlabelled |= set(blank.values_list("key", flat=True))
        entries = {each.key: each.new for each in _with_consequences(domain, changes)}
        self._layers = load_layers(domain, in_conflict, entries=entries)
        self._after = derive(self._layers)
        in_use = Exists(Indexing.objects.filter(keyphrase=OuterRef("pk")))
        rows = StoredKeyphrase.objects.annotate(in_use=in_use).values_list("key", *_Row._fields)
        for batch in batches(row.id for row in self._layers.values() if row.id):
            self._rows |= {key: _Row(*row) for key, *row in rows.filter(pk__in=among(batch))}

    def report(self, concepts: int) -> VocabularyReport:
        report = VocabularyReport(conflicts=list(self._conflicts()))
        for change in self._changes:
            if is_concept(change.new.description.statements):
                self._add(change, report)
        report.unchanged = concepts - report.added - report.updated
        report.unchanged -= len(report.renamed) + len(report.deprecated)
        for key in self._used.keys() & self._rows.keys():
            was, now = (self._is_matched(key, of[key].matches) for of in (self._rows, self._after))
            report.matched += now and not was
            report.unmatched += was and not now
        report.offers = len(self._offers())
        report.unlabelled = len(self._unlabelled - self._after.keys()) + sum(
            not each.label and (each.listed or key in self._used) and not each.redirect
            for key, each in self._after.items()
        )
        return report

    def _add(self, change: EntryChange, report: VocabularyReport) -> None:
        before = self._rows.get(change.key)
        if change.adds or not before:
            report.added += 1
            return
        after = self._after[change.key]
        if after.status == KeyphraseStatus.DEPRECATED != before.status:
            successors = ", ".join(map(self._label, after.successors))
            line = self._label(change.key) + (f" → {successors}" if successors else "")
            (report.withdrawn if change.new.missing else report.deprecated).append(line)
            report.deprecated_in_use += before.in_use
        elif before.label not in ("", after.label):
            report.renamed.append(f"{before.label} → {after.label}")
        elif not change.new.missing:
            report.updated += 1

    def _label(self, key: str) -> str:
        return self._after[key].label or key

    def _conflicts(self) -> Iterator[str]:
        used = {self._after[key].redirect or key for key in self._used.keys() & self._after.keys()}
        for key, derived in sorted(self._after.items()):
            for decision, kind, detail, _ in sorted(derived.conflicts, key=attrgetter("detail")):
                named = [] if kind == ConflictKind.LABEL else detail.splitlines()
                if decision or key in used:
                    yield conflict_sentence(
                        kind,
                        self._label(decision.key if decision else key),
                        self._label((decision and decision.other) or key),
                        [self._label(each) for each in named] or [detail],
                    )

    def _offers(self) -> set[str]:
        """Return the used free terms whose labels these concepts have too."""
        rivals = {
            label
            for change in self._changes
            if (derived := self._after.get(change.key))
            for label in _label_keys(derived)
            if label != change.key
        }
        return {key for key in rivals & self._used.keys() if not self._is_settled(key)}

    def _is_settled(self, key: str) -> bool:
        if (after := self._after.get(key)) is None:
            return False
        return bool(after.redirect) or after.kept_apart or self._is_matched(key, after.matches)

    def _is_matched(self, key: str, matches: Container[str]) -> bool:
        return "" in matches or all(spelling in matches for spelling in self._used[key])


def _with_consequences(domain: Domain, changes: Sequence[EntryChange]) -> Iterator[EntryChange]:
    """Yield the changes that must be derived to be reported.

    The others add a labelled concept that shares no name with a stored keyphrase, and neither
    replaces nor is replaced.
    """
    if not (domain.pk and domain.keyphrases.exists()):
        yield from (each for each in changes if not _has_label(each.new))
        return
    in_succession = {
        key
        for each in changes
        for predicate, other in links_of(each.new.description)
        if predicate in (REPLACED_BY, REPLACES)
        for key in (each.key, key_of(other))
    }
    for batch in batches(changes, 1000):
        plain = (e for e in batch if not (e.old or e.key in in_succession) and _has_label(e.new))
        names = {each.key: _names(each, domain.language) for each in plain}
        asked = set().union(*names.values())
        stored = set(ids_by_key(domain, asked))
        stored.update(labels_with_keys(domain, asked).values_list("key", flat=True))
        yield from (e for e in batch if e.key not in names or stored & names[e.key])


def _has_label(entry: ThesaurusEntry) -> bool:
    return bool(texts_of(entry.description.statements)[PREFERRED])


def _names(change: EntryChange, language: str) -> set[str]:
    """Return a concept's key, and those of its labels."""
    concept = concept_of(change.new.description, language)
    return {change.key, *map(label_key, (concept.label, *concept.synonyms, *concept.hidden_labels))}


def _label_keys(derived: Derived) -> Iterator[str]:
    return (label_key(text) for kind, text in derived.labels if kind in CURRENT_LABEL_KINDS)
