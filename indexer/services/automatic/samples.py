"""What the runs promised for their samples, beside what the indexers chose."""

from collections import defaultdict
from dataclasses import dataclass

from indexer.models import AutomaticRun, Domain, Indexing, RecordStatus, SampledRecord
from indexer.services.db.bulk import among, batches
from indexer.services.vocabulary.names import redirected
from keyco.evaluation.forecast import Reached, Trial, reached_by

MAX_RUNS = 20


@dataclass(frozen=True, slots=True)
class SampleCheck:
    drawn: int
    reached: Reached | None
    """By those that indexers have indexed, if any."""
    run: AutomaticRun | None = None


def sample_checks(domain: Domain) -> list[SampleCheck]:
    """Return one for each of the latest runs that drew a sample, after one for them together."""
    runs = list(domain.runs.filter(sampled__gt=0).order_by("-number")[:MAX_RUNS])
    if not runs:
        return []
    samples = SampledRecord.objects.filter(run__in=runs)
    rows = samples.values_list(
        "run", "record", "expected_f1", "keyphrases", "digest", "record__digest", "record__status"
    )
    drawn: defaultdict[int, int] = defaultdict(int)
    indexed = {}
    for run, record, expected_f1, keyphrases, digest, digest_now, status in rows:
        drawn[run] += 1
        if status == RecordStatus.INDEXED and digest == digest_now:
            indexed[record] = run, expected_f1, keyphrases
    heads = redirected({pk for *_, keyphrases in indexed.values() for pk in keyphrases})
    chosen = defaultdict(set)
    for batch in batches(indexed):
        uses = Indexing.objects.filter(record__in=among(batch))
        for record, keyphrase in uses.values_list("record", "keyphrase"):
            chosen[record].add(keyphrase)
    trials = defaultdict(list)
    for record, (run, expected_f1, keyphrases) in indexed.items():
        listed = {heads[pk] for pk in keyphrases}
        right = len(listed & chosen[record])
        f1 = 2 * right / (len(listed) + len(chosen[record]))
        trials[run].append(Trial(expected_f1, right / len(listed), f1))
    checks = [_check(drawn[run.pk], trials[run.pk], run) for run in runs if drawn[run.pk]]
    every = [trial for of_run in trials.values() for trial in of_run]
    return [_check(sum(drawn.values()), every), *checks] if checks else []


def _check(drawn: int, trials: list[Trial], run: AutomaticRun | None = None) -> SampleCheck:
    return SampleCheck(drawn, reached_by(trials) if trials else None, run)
