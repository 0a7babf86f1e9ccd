"""Scoring methods on records whose keyphrases are known."""

from collections.abc import Iterable, Sequence

from keyco.evaluation import lambdas
from keyco.evaluation.held_out import HeldOut, HeldOutRecord, sample
from keyco.evaluation.metrics import JudgedRanking, check_limit
from keyco.evaluation.results import Evaluation, sum_up
from keyco.evaluation.significance import compare
from keyco.learning.model import DomainModel
from keyco.methods import DEFAULT_METHOD, Options, method_named, suggest
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.suggestions import AUTO, Limit

DEPTH = 50
"""Suggestions taken for each record: the curves and the split by presence look past the limit."""
MAX_CROSS_VALIDATED = 2000


def evaluate(
    model: DomainModel,
    records: Iterable[Record] | None = None,
    *,
    training: Iterable[Record] = (),
    methods: Sequence[str] = (DEFAULT_METHOD,),
    limit: Limit = 10,
    options: Options | None = None,
    sweeps: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Score the methods on `records`, or else by cross-validation on a sample of `training`.

    `training` are the model's own records. They are read only if some of them are to be scored.
    """
    methods = list(dict.fromkeys(methods))
    for method in methods:
        method_named(method, limit)
    check_limit(limit)
    if records is None:
        training = [record for record in training if record.keyphrases]
        records = sample(training, MAX_CROSS_VALIDATED)
    held_out = HeldOut(model, records, training)
    cases = held_out.cases
    swept = _swept(cases) if sweeps else []
    steps = _Steps(progress, len(methods) * len(cases) + len(swept))
    judged = {method: _judged(held_out, method, limit, options, steps) for method in methods}
    by_lambda = None
    if swept:
        sweep_limit = 10 if limit == AUTO else limit
        by_lambda = lambdas.sweep(held_out.rankerless_model, swept, sweep_limit, steps.advance)
    absent = sum(case.reference.absent_count for case in cases)
    f1 = {method: [ranking.overall.f1 for ranking in each] for method, each in judged.items()}
    return Evaluation(
        records=len(cases),
        cross_validated=len(held_out.known),
        limit=limit,
        absent_share=absent / sum(len(case.reference) for case in cases),
        methods={method: sum_up(each) for method, each in judged.items()},
        comparisons=compare(f1),
        sweeps=by_lambda,
    )


def _swept(cases: Sequence[HeldOutRecord]) -> list[HeldOutRecord]:
    return sorted(cases, key=lambda case: case.record.digest)[: lambdas.MAX_RECORDS]


class _Steps:
    """One count for the whole evaluation, whatever its parts report."""

    def __init__(self, progress: Progress, total: int) -> None:
        self._progress = progress
        self._total = total
        self._done = 0

    def advance(self, *_: object) -> None:
        self._done += 1
        self.report()

    def report(self, *_: object) -> None:
        self._progress(self._done, self._total)


def _judged(
    held_out: HeldOut, method: str, limit: Limit, options: Options | None, steps: _Steps
) -> list[JudgedRanking]:
    """Return a judged ranking for each case, in their order."""
    groups = (
        held_out.folds(steps.report)
        if method == "learned"
        else [(held_out.rankerless_model, held_out.cases)]
    )
    judged = {}
    for model, cases in groups:
        for case in cases:
            ranking = suggest(
                model,
                case.record,
                method=method,
                limit=max(DEPTH, len(case.reference), 0 if limit == AUTO else limit),
                options=options,
                leave_out=case.leave_out,
            )
            judged[case] = case.reference.judge(ranking, limit)
            steps.advance()
    return [judged[case] for case in held_out.cases]
