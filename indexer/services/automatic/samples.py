"""What the runs promised for their samples, beside what the indexers chose."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import F, QuerySet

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
    drawn, trials = Counter(samples.values_list("run", flat=True)), _trials(samples)
    checks = [_check(drawn[run.pk], trials[run.pk], run) for run in runs if drawn[run.pk]]
    every = [trial for of_run in trials.values() for trial in of_run]
    return [_check(drawn.total(), every), *checks] if checks else []


def _trials(samples: QuerySet[SampledRecord]) -> defaultdict[int, list[Trial]]:
    """Score, by run, the lists of those that have since been indexed with the same text."""
    indexed = samples.filter(record__status=RecordStatus.INDEXED, record__digest=F("digest"))
    rows = list(indexed.values_list("run", "record", "expected_f1", "keyphrases"))
    heads = redirected({pk for *_, keyphrases in rows for pk in keyphrases})
    chosen = defaultdict(set)
    for batch in batches(record for _, record, *_ in rows):
        uses = Indexing.objects.filter(record__in=among(batch))
        for record, keyphrase in uses.values_list("record", "keyphrase"):
            chosen[record].add(keyphrase)
    trials = defaultdict(list)
    for run, record, expected_f1, keyphrases in rows:
        listed = {heads[pk] for pk in keyphrases}
        right = len(listed & chosen[record])
        f1 = 2 * right / (len(listed) + len(chosen[record]))
        trials[run].append(Trial(expected_f1, right / len(listed), f1))
    return trials


def _check(drawn: int, trials: list[Trial], run: AutomaticRun | None = None) -> SampleCheck:
    return SampleCheck(drawn, reached_by(trials) if trials else None, run)
