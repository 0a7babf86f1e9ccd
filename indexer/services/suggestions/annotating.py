"""Suggestions for a stream of records: in this process, or in several."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from indexer.models import Domain
from indexer.services.db.bulk import batches
from indexer.services.suggestions.annotating_processes import forked
from indexer.services.suggestions.live_models import load_model
from keyco.learning.batch import BATCH_SIZE
from keyco.learning.model import DomainModel
from keyco.methods import DEFAULT_METHOD, Options, suggest_all, uses_encoder
from keyco.records import Record
from keyco.suggestions import Limit, Ranking

Annotated = Generator[tuple[Record, Ranking], None, None]
"""Closing it ends the work that is under way."""
Collect = Callable[[], list[Ranking]]

_CHUNK = 4 * BATCH_SIZE


@dataclass(frozen=True)
class Request:
    method: str = DEFAULT_METHOD
    limit: Limit = 10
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
    model = load_model(domain, with_encoder=uses_encoder(request.method))
    chunks = batches(records, _CHUNK)
    if jobs == 1:
        yield from in_order(chunks, lambda chunk: partial(request.answer, model, chunk), 1)
    else:
        with forked(partial(request.answer, model), jobs) as submit:
            yield from in_order(chunks, submit, 3 * jobs)


def in_order(
    chunks: Iterable[list[Record]], submit: Callable[[list[Record]], Collect], window: int
) -> Annotated:
    """Keep at most `window` chunks under way, so that memory does not grow with the input."""
    under_way: deque[tuple[list[Record], Collect]] = deque()

    def oldest() -> Iterator[tuple[Record, Ranking]]:
        chunk, collect = under_way.popleft()
        return zip(chunk, collect(), strict=True)

    for chunk in chunks:
        under_way.append((chunk, submit(chunk)))
        if len(under_way) >= window:
            yield from oldest()
    while under_way:
        yield from oldest()
