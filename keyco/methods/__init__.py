"""The methods. Each is a function of a query, and yields suggestions, best first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, takewhile

from keyco.errors import KeycoError
from keyco.learning.batch import BATCH_SIZE, Batch
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.methods import kea, learned, textrank, topiccorank, topicrank
from keyco.methods.lengths import expected_f1, own_length_list
from keyco.methods.options import Options
from keyco.methods.statistical import frequency, mutual_information, random, tfidf, transition_point
from keyco.records import Record
from keyco.suggestions import AUTO, Limit, Ranking, Suggestion
from keyco.text.analysis import batches_by_language

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Options",
    "method_named",
    "suggest",
    "suggest_all",
    "uses_encoder",
]

Method = Callable[[Query, Options], Iterable[Suggestion]]

METHODS: dict[str, Method] = {
    "learned": learned.rank,
    "topiccorank": topiccorank.rank,
    "topiccorank-extract": topiccorank.extract,
    "topiccorank-assign": topiccorank.assign,
    "topicrank": topicrank.rank,
    "textrank": textrank.rank,
    "kea++": kea.rank,
    "tfidf": tfidf.rank,
    "frequency": frequency.rank,
    "transition-point": transition_point.rank,
    "mutual-information": mutual_information.rank,
    "random": random.rank,
}
DEFAULT_METHOD = "learned"


def method_named(name: str, limit: Limit = 10) -> Method:
    """Refuse a method that is unknown, or cannot serve this limit."""
    if name not in METHODS:
        raise KeycoError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    if limit == AUTO and METHODS[name] is not learned.rank:
        raise KeycoError(f"the limit auto needs probabilities: learned gives them, {name} does not")
    return METHODS[name]


def uses_encoder(method: str) -> bool:
    return METHODS.get(method) is learned.rank


def suggest(
    model: DomainModel,
    record: Record,
    *,
    method: str = DEFAULT_METHOD,
    limit: Limit = 10,
    threshold: float = 0.0,
    options: Options | None = None,
    leave_out: str | None = None,
) -> Ranking:
    """Return the best suggestions for the record's text. Its own keyphrases are never read.

    The indexed record with the id `leave_out` does not count; by default, nor does one with this
    record's id and text.
    """
    ranked = method_named(method, limit)(Query(model, record, leave_out), options or Options())
    return _ranking(ranked, model, limit, threshold, options)


def suggest_all(
    model: DomainModel,
    records: Iterable[Record],
    *,
    method: str = DEFAULT_METHOD,
    limit: Limit = 10,
    threshold: float = 0.0,
    options: Options | None = None,
) -> Iterator[Ranking]:
    """Yield what `suggest` gives for each record. `learned` is faster on several at a time."""
    rank, remaining = method_named(method, limit), iter(records)
    finished = partial(_ranking, model=model, limit=limit, threshold=threshold, options=options)
    while chunk := list(islice(remaining, 4 * BATCH_SIZE)):
        rankings: dict[int, Ranking] = {}
        for positions, batch in _new_batches(model, chunk) if rank is learned.rank else ():
            rankings.update(zip(positions, map(finished, learned.rank_all(batch)), strict=True))
        for at, record in enumerate(chunk):
            yield rankings.get(at) or finished(rank(Query(model, record), options or Options()))


def _new_batches(
    model: DomainModel, records: Sequence[Record]
) -> Iterator[tuple[list[int], Batch]]:
    """Yield those that the model has not learned. Each of the others needs a model without it."""
    known = set(model.records.find_same(records)[0].tolist())
    new = [at for at in range(len(records)) if at not in known]
    for language, some in batches_by_language(
        [records[at] for at in new], model.language, BATCH_SIZE
    ):
        positions = [new[at] for at in some]
        yield positions, Batch(model, [records[at] for at in positions], language)


def _ranking(
    ranked: Iterable[Suggestion],
    model: DomainModel,
    limit: Limit,
    threshold: float,
    options: Options | None,
) -> Ranking:
    allowed = (each for each in ranked if each.keyphrase or not model.closed)
    if options and options.approved_only:
        allowed = (each for each in allowed if each.keyphrase and not each.keyphrase.proposed)
    good = takewhile(lambda each: not threshold or each.score >= threshold, allowed)
    best = good if limit == AUTO else islice(good, limit)
    if not isinstance(ranked, learned.Ranked):
        return Ranking(tuple(best))
    count = ranked.expected_count
    suggestions = tuple(own_length_list(best, count) if limit == AUTO else best)
    return Ranking(suggestions, expected_f1(suggestions, count), count)
