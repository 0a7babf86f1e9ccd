"""Evaluating a domain's methods and tuning its λ, at once or as jobs."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.conf import settings
from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils import translation

from indexer.models import Domain, Job
from indexer.services.jobs.files import job_output
from indexer.services.jobs.scheduling import jobs_under_way, start_job
from indexer.services.quality.charts.evaluations import evaluation_charts
from indexer.services.suggestions.live_models import load_model
from indexer.services.suggestions.training_data import indexed_records
from keyco.evaluation.lambdas import Tuning, tune
from keyco.evaluation.results import Evaluation
from keyco.evaluation.scoring import evaluate
from keyco.methods import Options, uses_encoder
from keyco.progress import Progress, silent
from keyco.records import Record
from keyco.suggestions import Limit

SIDE_BY_SIDE = ("learned", "topiccorank", "kea++", "topicrank", "textrank", "tfidf")
"""The methods on the Quality page: one of each family."""


def evaluate_domain(
    domain: Domain,
    records: Iterable[Record] | None = None,
    *,
    methods: Sequence[str],
    limit: Limit = 10,
    options: Options | None = None,
    sweeps: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Score the methods on the records, or else on the domain's own by cross-validation."""
    return evaluate(
        load_model(domain, with_encoder=any(map(uses_encoder, methods))),
        records,
        training=indexed_records(domain),
        methods=methods,
        limit=limit,
        options=options,
        sweeps=sweeps,
        progress=progress,
    )


def render_report(domain: Domain, evaluation: Evaluation) -> bytes:
    """Return one HTML file that needs nothing else."""
    sheets = (settings.ASSETS / "static/css" / name for name in ("base.css", "quality.css"))
    context = {
        "domain": domain,
        "evaluation": evaluation,
        "evaluation_charts": evaluation_charts(evaluation),
        "styles": "".join(sheet.read_text("utf-8") for sheet in sheets),
    }
    return render_to_string("quality/report.html", context).encode()


def tune_domain(domain: Domain, *, limit: int = 10, progress: Progress = silent) -> Tuning:
    """Give the domain the two λ with which TopicCoRank does best on its indexed records."""
    tuning = tune(load_model(domain), indexed_records(domain), limit=limit, progress=progress)
    domain.topic_lambda, domain.keyphrase_lambda = tuning.best
    domain.save(update_fields=["topic_lambda", "keyphrase_lambda"])
    return tuning


def start_once(kind: str, domain: Domain, user: User) -> Job:
    """Start an evaluation or a tuning, unless one is under way: a second would find the same."""
    language = {"language": translation.get_language()}
    return jobs_under_way(domain, kind).first() or start_job(kind, domain, user, language)


def latest_evaluation(domain: Domain) -> tuple[Job, Evaluation] | None:
    from pydantic import TypeAdapter

    job = domain.jobs.filter(kind="evaluate", status=Job.Status.DONE).order_by("pk").last()
    return (job, TypeAdapter(Evaluation).validate_python(job.result)) if job else None


def run_evaluation(job: Job, progress: Progress) -> object:
    evaluation = evaluate_domain(job.domain, methods=SIDE_BY_SIDE, sweeps=True, progress=progress)
    name = f"{job.domain.slug}-evaluation.html"
    with translation.override(job.params.get("language")), job_output(job, name) as file:
        file.write(render_report(job.domain, evaluation))
    return asdict(evaluation)


def run_tuning(job: Job, progress: Progress) -> object:
    return asdict(tune_domain(job.domain, progress=progress))
