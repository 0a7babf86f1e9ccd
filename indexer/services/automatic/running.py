"""An automatic run. Each batch is checked and written in one transaction, so it can be killed."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

from django.db.models import Exists, F, Max, OuterRef

from indexer.models import (
    AutomaticRun,
    Domain,
    Job,
    RecordStatus,
    SampledRecord,
    StoredKeyphrase,
    StoredRecord,
)
from indexer.services.automatic.forecasts import f1_to_count_on
from indexer.services.automatic.writing import lock_free_records, set_automatic_uses
from indexer.services.db.bulk import among, reported_batches
from indexer.services.db.locking import ShortTransactions
from indexer.services.records.queued import in_hand
from indexer.services.suggestions.live_models import load_model
from indexer.services.vocabulary.indexing import new_use
from indexer.services.vocabulary.keyphrases import suggestible_among
from keyco.errors import KeycoError
from keyco.evaluation.forecast import automatic_lists, check_size
from keyco.messages import Message
from keyco.progress import Progress, silent

_BATCH = 192


@dataclass(slots=True)
class RunReport:
    """What became of the pending records, or would in a dry run."""

    number: int | None = None
    """None if nothing was written."""
    indexed: int = 0
    sampled: int = 0
    doubtful: int = 0
    """They promise less than the bar."""
    in_hand: int = 0
    """Someone has them in hand, or they or their keyphrases changed during the run."""
    sampled_before: int = 0
    forecast_f1: float | None = None
    """The F1 to count on, if the domain's forecast is current and can tell."""


class _Passing(NamedTuple):
    """A record that clears the bar, as it was read."""

    record: StoredRecord
    expected_f1: float
    probabilities: dict[int, float]
    """Its list, by the keyphrases' ids."""
    drawn: bool


def auto_index(
    domain: Domain,
    *,
    min_f1: float,
    sample: float,
    dry_run: bool = False,
    job: Job | None = None,
    progress: Progress = silent,
) -> RunReport:
    """Index the pending records that promise at least `min_f1`, but for a `sample` of them."""
    check_size(domain.records.indexed().count())
    report, transactions = RunReport(), ShortTransactions(domain)
    run = (job and domain.runs.filter(job=job).first()) or AutomaticRun(
        domain=domain,
        job=job,
        username=job.user.get_username() if job and job.user else "",
        min_f1=min_f1,
        sample=sample,
    )
    expected: list[float] = []
    for passing in _passing(run, report, progress):
        expected += (each.expected_f1 for each in passing)
        if dry_run:
            report.sampled += sum(each.drawn for each in passing)
            report.indexed += sum(not each.drawn for each in passing)
        elif passing:
            with transactions.begin():
                report.in_hand += len(passing) - _write(run, passing)
    report.forecast_f1 = f1_to_count_on(domain, min_f1, expected)
    if run.pk:
        domain.runs.filter(pk=run.pk).update(finished=True, forecast_f1=report.forecast_f1)
        run.refresh_from_db()
        report.number, report.indexed, report.sampled = run.number, run.indexed, run.sampled
    return report


def run_auto_index(job: Job, progress: Progress) -> object:
    return asdict(auto_index(job.domain, **job.params, job=job, progress=progress))


def is_drawn(slug: str, identifier: str, sample: float) -> bool:
    """Draw by a hash, so that a dry run, the run and its resumption all draw the same records."""
    digest = hashlib.blake2b(f"{slug} {identifier}".encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48 < sample


def _passing(run: AutomaticRun, report: RunReport, progress: Progress) -> Iterator[list[_Passing]]:
    """Yield the records that clear the bar, a batch at a time, and count the others."""
    domain = run.domain
    sampled = SampledRecord.objects.filter(record=OuterRef("pk"))
    pending = domain.records.pending().order_by("pk")
    pks = []
    states = pending.annotate(was_drawn=Exists(sampled), busy=in_hand())
    for pk, was_drawn, busy in states.values_list("pk", "was_drawn", "busy"):
        if was_drawn:
            report.sampled_before += 1
        elif busy:
            report.in_hand += 1
        else:
            pks.append(pk)
    if not pks:
        return
    model = load_model(domain, with_encoder=True)
    for batch in reported_batches(pks, _BATCH, progress):
        found = StoredRecord.objects.filter(pk__in=among(batch)).order_by("pk")
        rows = list(found.only("version", "digest", *StoredRecord.VALUE_FIELDS))
        rankings = automatic_lists(model, (row.as_value() for row in rows))
        passing = [
            _Passing(
                row,
                ranking.expected_f1,
                {
                    each.keyphrase.id: each.score
                    for each in ranking.suggestions
                    if each.keyphrase and each.keyphrase.id
                },
                is_drawn(domain.slug, row.identifier, run.sample),
            )
            for row, ranking in zip(rows, rankings, strict=True)
            if ranking.expected_f1 and ranking.expected_f1 >= run.min_f1
        ]
        report.doubtful += len(rows) - len(passing)
        yield passing


def _write(run: AutomaticRun, passing: Sequence[_Passing]) -> int:
    """Write those that are as they were, and whose keyphrases are too. Return their number."""
    versions = _free_versions([each.record.pk for each in passing])
    run.domain.refresh_from_db(fields=["thesauri_only"])
    ids = suggestible_among(run.domain, {pk for each in passing for pk in each.probabilities})
    approved = StoredKeyphrase.objects.in_bulk(ids)
    valid = [
        each
        for each in passing
        if versions.get(each.record.pk) == each.record.version
        and each.probabilities.keys() <= approved.keys()
    ]
    if not valid:
        return 0
    _begin_or_continue(run)
    drawn = SampledRecord.objects.bulk_create(
        SampledRecord(
            record=each.record,
            run=run,
            digest=each.record.digest,
            expected_f1=each.expected_f1,
            keyphrases=list(each.probabilities),
        )
        for each in valid
        if each.drawn
    )
    uses = {
        each.record.pk: [
            new_use(approved[pk])._replace(run_id=run.pk, probability=probability)
            for pk, probability in each.probabilities.items()
        ]
        for each in valid
        if not each.drawn
    }
    set_automatic_uses(run.domain, uses)
    row = AutomaticRun.objects.filter(pk=run.pk)
    row.update(indexed=F("indexed") + len(uses), sampled=F("sampled") + len(drawn))
    return len(valid)


def _free_versions(records: Collection[int]) -> dict[int, int]:
    """Return the version of each that is still pending, in nobody's hand and in no sample."""
    rows = StoredRecord.objects.filter(pk__in=among(lock_free_records(records)), sampled=None)
    found = rows.values_list("pk", "status", "version")
    return {pk: version for pk, status, version in found if status == RecordStatus.PENDING}


def _begin_or_continue(run: AutomaticRun) -> None:
    """Number the run at its first write, so that one which finds nothing leaves no trace."""
    runs = run.domain.runs
    if not run.pk:
        run.number = runs.aggregate(last=Max("number", default=0))["last"] + 1
        run.save()
    elif runs.filter(pk=run.pk, undone_at__isnull=False).exists():
        raise KeycoError(Message("run {number} was taken back while it ran", number=run.number))
