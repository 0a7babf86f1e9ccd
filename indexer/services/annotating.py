"""Suggestions for a stream of records: in this process, in several, or on the queue's workers."""

import io
import json
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict, dataclass, field
from functools import partial

from indexer.models import Domain, Job
from indexer.services.bulk import batches
from indexer.services.job_files import inputs, job_output, outputs, read_file
from indexer.services.jobs import start_job, wait_for
from indexer.services.live_models import domain_model, load_model
from keyco.errors import KeycoError
from keyco.keyphrases import Keyphrase
from keyco.learning.model import DomainModel
from keyco.methods import DEFAULT_METHOD, Options, suggest_all
from keyco.progress import Progress
from keyco.records import Record
from keyco.suggestions import Ranking, Suggestion

Annotated = Iterator[tuple[Record, Ranking]]
Collect = Callable[[], list[Ranking]]

_PROCESS_CHUNK = 48
_QUEUE_CHUNK = 250
_QUEUE_WINDOW = 128
"""Chunks on the queue at a time: the most workers that one batch can keep busy."""
_PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class Request:
    method: str = DEFAULT_METHOD
    limit: int = 10
    threshold: float = 0.0
    options: Options = field(default_factory=Options)

    def answer(self, model: DomainModel, records: list[Record]) -> list[Ranking]:
        rankings = suggest_all(
            model,
            records,
            method=self.method,
            limit=self.limit,
            threshold=self.threshold,
            options=self.options,
        )
        return list(rankings)


def annotate_here(
    domain: Domain, records: Iterable[Record], request: Request, jobs: int = 1
) -> Annotated:
    """Yield each record with its ranking, in order."""
    model = load_model(domain)
    chunks = batches(records, _PROCESS_CHUNK)
    if jobs == 1:
        yield from _in_order(chunks, lambda chunk: partial(request.answer, model, chunk), 1)
        return
    if "fork" not in multiprocessing.get_all_start_methods():
        raise KeycoError("this system cannot share a model between processes: use --queue")
    # Forked processes share the model's memory, and never touch the database.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _adopt, (model,))
    try:
        yield from _in_order(chunks, lambda c: pool.submit(_answer, request, c).result, 3 * jobs)
    except BrokenProcessPool as error:
        raise KeycoError("a process of the batch was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def annotate_on_queue(
    domain: Domain, records: Iterable[Record], request: Request, on_idle: Callable[[], None]
) -> Annotated:
    """Yield what `annotate_here` would. `on_idle` is called while no worker takes the work."""
    unread: list[Job] = []

    def submit(chunk: list[Record]) -> Collect:
        texts = json.dumps([[record.id, record.title, record.abstract] for record in chunk])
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
        yield from _in_order(batches(records, _QUEUE_CHUNK), submit, _QUEUE_WINDOW)
    finally:
        Job.objects.filter(pk__in=[job.pk for job in unread]).delete()


def run_annotate_chunk(job: Job, progress: Progress) -> None:
    request = Request(**job.params | {"options": Options(**job.params["options"])})
    texts = json.loads(b"".join(read_file(inputs(job).get())))
    with domain_model(job.domain) as model:
        rankings = request.answer(model, [Record(*text) for text in texts])
    with job_output(job, "rankings") as file:
        file.write(json.dumps([_encoded(ranking) for ranking in rankings]).encode())


def _in_order(
    chunks: Iterable[list[Record]], submit: Callable[[list[Record]], Collect], window: int
) -> Annotated:
    """Keep at most `window` chunks under way, so that memory does not grow with the input."""
    under_way: deque[tuple[list[Record], Collect]] = deque()

    def oldest() -> Annotated:
        chunk, collect = under_way.popleft()
        return zip(chunk, collect(), strict=True)

    for chunk in chunks:
        under_way.append((chunk, submit(chunk)))
        if len(under_way) >= window:
            yield from oldest()
    while under_way:
        yield from oldest()


_inherited: list[DomainModel] = []


def _adopt(model: DomainModel) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _inherited.append(model)


def _answer(request: Request, chunk: list[Record]) -> list[Ranking]:
    return request.answer(_inherited[0], chunk)


def _encoded(ranking: Ranking) -> object:
    rows = [(s.label, s.score, s.kind == "assigned", s.uri) for s in ranking.suggestions]
    return rows, ranking.expected_f1


def _decoded(rows: list[tuple[str, float, bool, str]], expected_f1: float | None) -> Ranking:
    suggestions = (
        Suggestion(label, score, Keyphrase(label, uri) if is_assigned else None)
        for label, score, is_assigned, uri in rows
    )
    return Ranking(tuple(suggestions), expected_f1)
