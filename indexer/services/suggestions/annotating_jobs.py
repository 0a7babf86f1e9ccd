"""Suggestions for a stream of records, in chunks that any worker may take as jobs."""

import io
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial

from indexer.models import Domain, Job
from indexer.services.db.bulk import batches
from indexer.services.jobs.files import inputs, job_output, outputs, read_file
from indexer.services.jobs.scheduling import start_job, wait_for
from indexer.services.suggestions.annotating import Annotated, Collect, Request, in_order
from indexer.services.suggestions.live_models import domain_model
from keyco.codings import as_text, from_text
from keyco.methods import Options, uses_encoder
from keyco.progress import Progress
from keyco.records import Record
from keyco.suggestions import Ranking, Suggestion

_CHUNK = 250
_WINDOW = 128
"""Chunks on the queue at a time: the most workers that one batch can keep busy."""
_PATIENCE_SECONDS = 10


def annotate_on_queue(
    domain: Domain, records: Iterable[Record], request: Request, on_idle: Callable[[], None]
) -> Annotated:
    """Yield what `annotate_here` would. `on_idle` is called while no worker takes the work."""
    unread: list[Job] = []

    def submit(chunk: list[Record]) -> Collect:
        texts = json.dumps([record.as_json() for record in chunk])
        files = {"records": io.BytesIO(texts.encode())}
        unread.append(start_job("annotate_chunk", domain, params=asdict(request), files=files))
        return partial(collect, unread[-1])

    def collect(job: Job) -> list[Ranking]:
        while not wait_for(job, _PATIENCE_SECONDS):
            if job.status == Job.Status.QUEUED:
                on_idle()
        rankings = json.loads(b"".join(read_file(outputs(job).get())))
        unread.remove(job)
        job.delete()
        return [_decoded(*ranking) for ranking in rankings]

    try:
        yield from in_order(batches(records, _CHUNK), submit, _WINDOW)
    finally:
        Job.objects.filter(pk__in=[job.pk for job in unread]).delete()


def run_annotate_chunk(job: Job, progress: Progress) -> None:
    request = Request(**job.params | {"options": Options(**job.params["options"])})
    texts = json.loads(b"".join(read_file(inputs(job).get())))
    records = [Record.from_json(fields) for fields in texts]
    embedded = records if uses_encoder(request.method) else []
    with domain_model(job.domain, embedded, download=True) as model:
        rankings = request.answer(model, records)
    with job_output(job, "rankings") as file:
        file.write(json.dumps([_encoded(ranking) for ranking in rankings]).encode())


def _encoded(ranking: Ranking) -> object:
    rows = [
        (s.label, s.score, s.uri, s.keyphrase and as_text(s.keyphrase)) for s in ranking.suggestions
    ]
    return rows, ranking.expected_f1


def _decoded(rows: list[tuple[str, float, str, str | None]], expected_f1: float | None) -> Ranking:
    suggestions = (
        Suggestion(
            label,
            score,
            None if coding is None else replace(from_text(coding), label=label, uri=uri),
        )
        for label, score, uri, coding in rows
    )
    return Ranking(tuple(suggestions), expected_f1)
