"""What an import did, or would do, in words that the commands and the pages share."""

from dataclasses import dataclass, field

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from indexer.services.transfer.table_report import TableFacts, titled

Count = tuple[str, int]


@dataclass(slots=True, kw_only=True)
class RecordReport:
    """Only plain values, because a job stores it as JSON."""

    number: int = 0
    """By which it can be undone. A dry run has none."""
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    refusals: list[str] = field(default_factory=list)
    formats: dict[str, int] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    tables: TableFacts = field(default_factory=dict)
    pages: int = 0
    """How many pages of a harvest were read, if it has others."""
    list_length: int = 0
    deleted: int = 0
    subjects: dict[str, int] = field(default_factory=dict)
    """How many records took their keyphrases from each scheme or field."""
    other_subjects: list[str] = field(default_factory=list)
    in_other_schemes: int = 0
    indexed: int = 0
    queued: int = 0
    reindexed: int = 0
    rewritten: int = 0
    corrected: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    """These two name each record whose text changes: as a correction, or to another work's."""
    other_works: int = 0
    overruled: int = 0
    repeats: int = 0
    foreign: int = 0
    keyphrases: int = 0
    proposed: int = 0
    unlabelled: int = 0
    offers: int = 0

    @property
    def all_refused(self) -> bool:
        return bool(self.refusals) and not (self.added or self.updated or self.unchanged)

    def counts(self) -> list[Count]:
        return [
            (_("added"), self.added),
            (_("updated"), self.updated),
            (_("unchanged"), self.unchanged),
            (_("refused"), len(self.refusals)),
        ]

    def facts(self) -> list[tuple[str, str]]:
        return _stated(
            (_("Format"), _tally({_(title): n for title, n in self.formats.items()})),
            (_("Columns"), ", ".join(self.columns)),
            *titled(self.tables),
            (_("Incomplete harvest"), self._harvest()),
            (_("Records that the repository marks as deleted, passed over"), self.deleted),
            (_("Keyphrases taken from"), _tally(self.subjects)),
            (_("Other subjects that can be chosen instead"), ", ".join(self.other_subjects)),
            (_("Records whose subjects are all in other schemes"), self.in_other_schemes),
            (_("Records that become training data"), self.indexed),
            (_("Records that join the queue"), self.queued),
            (_("Records whose keyphrases are replaced"), self.reindexed),
            (_("Records whose text is replaced"), self.rewritten),
            (_("Different works under ids that the domain knows, refused"), self.other_works),
            (_("Reviewed records that keep their own keyphrases"), self.overruled),
            (_("Repeats of a record, counted once"), self.repeats),
            (_("Records in another language than the domain’s"), self.foreign),
            (_("New keyphrases"), self.keyphrases),
            (_("Keyphrases outside the closed vocabulary, kept as proposals"), self.proposed),
            (_("URIs with no label, not suggested until they have one"), self.unlabelled),
            (_("Merges offered on the vocabulary page"), self.offers),
        )

    def changes(self) -> list[tuple[str, str]]:
        """Name each record whose text changes."""
        groups = [(_("Corrected"), self.corrected), (_("Replaced by another work"), self.replaced)]
        return [(what, record) for what, records in groups for record in records]

    def _harvest(self) -> str:
        if not self.pages:
            return ""
        pages = ngettext("one page", "%(count)d pages", self.pages) % {"count": self.pages}
        if not self.list_length:
            return _("%(pages)s of a longer list") % {"pages": pages}
        total = number_format(self.list_length, force_grouping=True)
        return _("%(pages)s of a list of %(total)s records") % {"pages": pages, "total": total}


@dataclass(slots=True, kw_only=True)
class UndoReport:
    """Only plain values, because it is stored as JSON."""

    number: int
    files: list[str]
    removed: int = 0
    restored: int = 0
    reviewed: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    reimported: list[str] = field(default_factory=list)
    undelivered: list[str] = field(default_factory=list)

    def counts(self) -> list[Count]:
        kept = len(self.changes())
        return [(_("removed"), self.removed), (_("restored"), self.restored), (_("kept"), kept)]

    def facts(self) -> list[tuple[str, str]]:
        files = ", ".join(self.files[:3]) + ("…" if self.files[3:] else "")
        return _stated((_("Import number"), self.number), (_("Files"), files))

    def changes(self) -> list[tuple[str, str]]:
        """Name each record that stays as it is."""
        groups = [
            (_("Kept, as it was reviewed since"), self.reviewed),
            (_("Kept, as it was corrected since"), self.corrected),
            (_("Kept until a later import that changed it is undone"), self.reimported),
            (_("Kept until the change of its delivered keyphrases is delivered"), self.undelivered),
        ]
        return [(what, record) for what, records in groups for record in records]


@dataclass(slots=True, kw_only=True)
class VocabularyReport:
    """Only plain values, because a job stores it as JSON."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    renamed: list[str] = field(default_factory=list)
    deprecated: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    """Deprecated because the complete edition leaves them out."""
    refusals: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)
    thesaurus: str = ""
    matched: int = 0
    unmatched: int = 0
    offers: int = 0
    unlabelled: int = 0
    loose_links: int = 0
    deprecated_in_use: int = 0
    new_concepts: int = 0
    """Added to a thesaurus that records were already indexed by."""

    def counts(self) -> list[Count]:
        return [
            (_("added"), self.added),
            (_("renamed"), len(self.renamed)),
            (_("deprecated"), len(self.deprecated) + len(self.withdrawn)),
            (_("updated"), self.updated),
            (_("unchanged"), self.unchanged),
            (_("refused"), len(self.refusals)),
        ]

    def facts(self) -> list[tuple[str, str]]:
        return _stated(
            (_("Format"), ", ".join(map(_, self.formats))),
            (_("Thesaurus"), self.thesaurus),
            (_("Conflicts to settle on the vocabulary page"), len(self.conflicts)),
            (
                _("Deprecated concepts whose records can be queued on the Upkeep page"),
                self.deprecated_in_use,
            ),
            (_("New concepts whose records can be found on the Upkeep page"), self.new_concepts),
            (_("Keyphrases of the domain matched to a concept"), self.matched),
            (_("Matches undone, because several concepts now share the label"), self.unmatched),
            (_("Merges offered on the vocabulary page"), self.offers),
            (_("URIs with no label, not suggested until they have one"), self.unlabelled),
            (
                _("Links that wait for a concept that the domain does not have yet"),
                self.loose_links,
            ),
        )

    def changes(self) -> list[tuple[str, str]]:
        """Name each keyphrase that is renamed or deprecated, and each conflict."""
        groups = [
            (_("Renamed"), self.renamed),
            (_("Deprecated"), self.deprecated),
            (_("Deprecated, as this edition leaves it out"), self.withdrawn),
            (_("Conflict"), self.conflicts),
        ]
        return [(what, label) for what, labels in groups for label in labels]


Report = RecordReport | VocabularyReport


def report_lines(report: Report | UndoReport) -> list[str]:
    counts = ", ".join(f"{count} {what}" for what, count in report.counts())
    return [counts, *(f"{what}: {value}" for what, value in report.facts() + report.changes())]


def _stated(*facts: tuple[str, str | int]) -> list[tuple[str, str]]:
    return [(what, str(value)) for what, value in facts if value]


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.items())
