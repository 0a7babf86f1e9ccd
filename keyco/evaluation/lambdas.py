"""What TopicCoRank's two λ do to its F1, and which values suit a domain."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from keyco.evaluation.held_out import HeldOut, HeldOutRecord, sample
from keyco.evaluation.metrics import check_limit
from keyco.evaluation.results import AtLambda, Sweeps
from keyco.graphs.coranking import Lambdas
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.methods.topiccorank import (
    VertexScores,
    best_keyphrases,
    best_of_both,
    best_topics,
    score,
)
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.suggestions import Suggestion

SWEEP = tuple(step / 10 for step in range(11))
GRID = (0.1, 0.3, 0.5, 0.7, 0.9)
MAX_RECORDS = 300
"""Each is co-ranked some 25 times."""


@dataclass(frozen=True, slots=True)
class Tuning:
    records: int
    limit: int
    before: Lambdas
    f1_before: float
    best: Lambdas
    f1: float


_Setting = tuple[Lambdas, Callable[[Query, VertexScores], Iterator[Suggestion]]]
"""Two λ, and the kinds of vertex to take."""


def sweep(
    model: DomainModel, cases: Sequence[HeldOutRecord], limit: int, progress: Progress
) -> Sweeps:
    """Move each λ from 0 to 1, while the other stays as the model has it."""
    topics = {value: model.lambdas._replace(topics=value) for value in SWEEP}
    keyphrases = {value: model.lambdas._replace(keyphrases=value) for value in SWEEP}
    settings = [
        *product(topics.values(), [best_of_both, best_topics]),
        *product(keyphrases.values(), [best_of_both, best_keyphrases]),
    ]
    f1 = _f1_of(settings, model, cases, limit, progress)
    return Sweeps(
        len(cases),
        tuple(AtLambda(at, f1[of, best_of_both], f1[of, best_topics]) for at, of in topics.items()),
        tuple(
            AtLambda(at, f1[of, best_of_both], f1[of, best_keyphrases])
            for at, of in keyphrases.items()
        ),
        limit,
    )


def tune(
    model: DomainModel, training: Iterable[Record], *, limit: int = 10, progress: Progress = silent
) -> Tuning:
    """Find the pair of λ with the best F1 on the model's own records, each left out in turn.

    The model is not changed. Its present values win a tie.
    """
    check_limit(limit)
    training = [record for record in training if record.keyphrases]
    held_out = HeldOut(model, sample(training, MAX_RECORDS), training)
    before = model.lambdas
    pairs = [before, *(Lambdas(*pair) for pair in product(GRID, GRID))]
    settings = product(pairs, [best_of_both])
    by_setting = _f1_of(settings, held_out.rankerless_model, held_out.cases, limit, progress)
    f1 = {pair: by_setting[pair, best_of_both] for pair in pairs}
    best = max(pairs, key=lambda pair: round(f1[pair], 9))
    return Tuning(len(held_out.cases), limit, before, f1[before], best, f1[best])


def _f1_of(
    settings: Iterable[_Setting],
    model: DomainModel,
    cases: Sequence[HeldOutRecord],
    limit: int,
    progress: Progress,
) -> dict[_Setting, float]:
    totals = dict.fromkeys(settings, 0.0)
    for done, case in enumerate(cases, 1):
        # One query for all of them, since it keeps the analysis and the graph.
        query = Query(model, case.record, case.leave_out)
        scores: dict[Lambdas, VertexScores] = {}
        for lambdas, best in totals:
            if lambdas not in scores:
                scores[lambdas] = score(query, lambdas)
            ranked = best(query, scores[lambdas])
            allowed = (each.label for each in ranked if each.keyphrase or not model.closed)
            totals[lambdas, best] += case.reference.f1(list(islice(allowed, limit)), limit)
        progress(done, len(cases))
    return {setting: total / len(cases) for setting, total in totals.items()}
