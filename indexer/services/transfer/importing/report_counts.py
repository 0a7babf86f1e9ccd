"""Counting what an import of records reads and changes, for its report."""

from collections import Counter

from indexer.models import Domain
from indexer.services.transfer.importing.known_ids import CheckedBatch
from indexer.services.transfer.importing.record_plan import Plan, Step
from indexer.services.transfer.importing.reports import RecordReport
from indexer.services.transfer.table_report import table_facts
from keyco.formats import RECORD_FORMATS, Entry, Refusal, Table
from keyco.formats.entries import Page
from keyco.formats.harvests import is_partial


class FileCounts:
    """What the files hold, and how they were understood."""

    def __init__(self) -> None:
        self.languages: set[str] = set()
        self._refusals: list[str] = []
        self._formats: Counter[str] = Counter()
        self._subjects: Counter[str] = Counter()
        self._schemes: set[str] = set()
        self._in_other_schemes = 0
        self._tables: list[Table] = []
        self._pages: set[Page] = set()

    def add(self, item: Entry | Refusal) -> None:
        if isinstance(item, Refusal):
            self._refusals.append(str(item))
            return
        self.languages.add(item.record.language)
        self._formats[RECORD_FORMATS[item.format].title] += 1
        self._schemes.update(item.schemes)
        self._in_other_schemes += bool(item.schemes) and not item.record.keyphrases
        if item.subjects and item.record.keyphrases:
            self._subjects[item.subjects] += 1
        if item.table and item.table not in self._tables[-1:]:
            self._tables.append(item.table)
        if item.page:
            self._pages.add(item.page)

    def report(self, *, pending: bool) -> RecordReport:
        mapped = [
            f"{role}={' + '.join(dict.fromkeys(table.columns.found[p] for p in places))}"
            for table in self._tables
            for role, places in table.columns.roles.items()
        ]
        report = RecordReport(
            refusals=self._refusals,
            formats=dict(self._formats),
            columns=list(dict.fromkeys(mapped)),
            tables=table_facts(self._tables),
            deleted=sum(page.deleted for page in self._pages),
        )
        if is_partial(self._pages):
            report.pages = len(self._pages)
            report.list_length = max(page.total or 0 for page in self._pages)
        if not pending:
            report.subjects = dict(self._subjects)
            report.other_subjects = sorted(self._schemes - set(self._subjects))
            report.in_other_schemes = self._in_other_schemes
        return report


class ChangeCounts:
    """Adds up the batches' plans, to the same report whether or not they were carried out."""

    def __init__(self, domain: Domain, report: RecordReport) -> None:
        self._domain = domain
        self._report = report
        self.records = 0
        self._seen: set[str] = set()
        self._labelled: set[str] = set()
        self._unlabelled: set[str] = set()

    def add(self, checked: CheckedBatch, plan: Plan) -> None:
        report = self._report
        report.refusals += checked.refusals
        report.other_works += checked.other_works
        self.records += len(plan.steps) + len(checked.refusals)
        for step in plan.steps:
            self._add_step(step)
        keys = {each.key for each in plan.meanings.values()}
        new = {each.key for each in plan.meanings.values() if not each.present} - self._seen
        self._seen.update(keys, *(step.stored.keyphrases for step in plan.steps if step.stored))
        labelled = {each.key for name, each in plan.meanings.items() if name.label or each.label}
        self._labelled |= labelled
        self._unlabelled -= labelled
        self._unlabelled |= keys - self._labelled
        report.keyphrases += len(new)
        report.proposed += len(new) if self._domain.is_closed else 0
        report.offers += len(plan.offers & new)
        report.unlabelled = len(self._unlabelled)

    def _add_step(self, step: Step) -> None:
        report, known = self._report, step.stored
        if known is None:
            report.added += 1
            report.queued += not step.uses
        elif step.changes:
            report.updated += 1
        else:
            report.unchanged += 1
        if step.uses and known and known.indexed:
            report.reindexed += 1
        elif step.uses:
            report.indexed += 1
        report.queued += step.emptied
        if (update := step.update) and update.new_text:
            report.rewritten += 1
            (report.replaced if update.other_work else report.corrected).append(str(update))
        report.overruled += step.overruled
        report.foreign += step.incoming.record.language not in ("", self._domain.language)
