"""The reasons for a record's best suggestions, and the graph behind them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from keyco.arrays import Ints, best, expand_ranges
from keyco.errors import KeycoError
from keyco.explanations.companions import similar_keyphrases
from keyco.explanations.graph import ExplanationGraph
from keyco.keyphrases import Keyphrase
from keyco.learning.index.metadata import values_of
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.learning.rescoring.similarity import Similarity
from keyco.learning.retrieval.metadata import SMOOTHING
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.methods import learned, topiccorank
from keyco.methods.lengths import expected_f1, own_length_list
from keyco.methods.wording import topic_or_keyphrase
from keyco.records import Record
from keyco.suggestions import Explanation, Neighbour, Reasons, SharedValue, Suggestion
from keyco.text.tagging import Tag

_NEIGHBOURS = 3
_ALTERNATIVES = 6
_LIKELY = 0.3
_TELLING_SHARE = 0.1


def explain(
    model: DomainModel,
    record: Record,
    *,
    method: str = "learned",
    assigned: int = 10,
    extracted: int = 5,
    leave_out: str | None = None,
    thresholds: tuple[float, float] = (0, 0),
) -> Explanation:
    """Explain the best suggestions of each kind, by `learned` or by `topiccorank`.

    `thresholds` are the lowest probabilities at which `learned` lists a keyphrase, and a phrase.
    """
    query, f1, cutoff, similarity = Query(model, record, leave_out), None, None, None
    if method == "learned":
        ranked = learned.rank_all(query)[0]
        shortlist, count = ranked.shortlist, ranked.expected_count
        f1 = expected_f1(list(islice(ranked, 10)), count)
        cutoff = min((each.score for each in own_length_list(ranked, count)), default=None)
        similarity = ranked.similarity
        lowest = np.where(ranked.order < len(shortlist.keyphrases), *thresholds)
        order = ranked.order[ranked.probabilities[ranked.order] >= lowest]
        is_keyphrase = order < len(shortlist.keyphrases)
        keyphrases = [ranked.suggestion(item) for item in order[is_keyphrase][:assigned]]
        offered = map(ranked.suggestion, order[~is_keyphrase])
        phrases = list(islice(_self_contained(query, offered, keyphrases), extracted))
    elif method == "topiccorank":
        shortlist, scores = Shortlist(query), topiccorank.score(query)
        keyphrases = list(islice(topiccorank.best_keyphrases(query, scores), assigned))
        by_score = topiccorank.topic_order(scores)
        topics = (topic_or_keyphrase(query, topic, scores.topics[topic]) for topic in by_score)
        new = (each for each in topics if each and not each.keyphrase and not model.closed)
        phrases = list(islice(new, extracted))
    else:
        raise KeycoError(f"only learned and topiccorank are explained, not {method!r}")
    graph = ExplanationGraph(query, shortlist.keyphrases, keyphrases, phrases)
    reasons = [
        _reasons(query, shortlist, graph, similarity, each) for each in [*keyphrases, *phrases]
    ]
    reasons = [_as_own_keyphrase(query, each) for each in reasons]
    of_vocabulary = [each for each in reasons if each.suggestion.keyphrase]
    if method == "learned":
        # A phrase that has just become the record's own keyphrase takes its place among the others.
        of_vocabulary.sort(key=lambda each: -each.suggestion.score)
    return Explanation(
        assigned=tuple(of_vocabulary),
        extracted=tuple(each for each in reasons if not each.suggestion.keyphrase),
        vertices=graph.vertices,
        edges=graph.edges,
        expected_f1=f1,
        cutoff=cutoff,
    )


def similar_records(
    model: DomainModel, record: Record, keyphrases: Iterable[Keyphrase]
) -> list[tuple[Neighbour, ...]]:
    """Return, for each keyphrase, the most similar records that have it. Nothing is ranked."""
    shortlist = Shortlist(Query(model, record))
    return [_neighbours(shortlist, model.vocabulary.find([each.handle])) for each in keyphrases]


def _self_contained(
    query: Query, phrases: Iterable[Suggestion], keyphrases: Iterable[Suggestion]
) -> Iterator[Suggestion]:
    """Pass over an unlikely phrase that is cut from a longer one, or adds no word.

    Unlikely ones without a noun come last.
    """
    analysis = query.analysis
    nominal, unlisted = np.append(analysis.nominal, False), analysis.nominal.copy()

    def tokens(suggestion: Suggestion) -> tuple[Ints, Ints, Ints]:
        firsts, afters = analysis.starts.searchsorted(np.reshape(suggestion.spans, (-1, 2)).T)
        return firsts, afters, expand_ranges(firsts, afters - firsts)[1]

    for keyphrase in keyphrases:
        unlisted[tokens(keyphrase)[2]] = False
    nounless = []
    for phrase in phrases:
        firsts, afters, own = tokens(phrase)
        is_likely = phrase.score >= _LIKELY
        is_whole = (~nominal[firsts - 1] & ~nominal[afters]).any()
        if not (is_likely or (is_whole and unlisted[own].any())):
            continue
        if is_likely or (analysis.tags[own] <= Tag.PROPER_NOUN).any():
            unlisted[own] = False
            yield phrase
        else:
            nounless.append(phrase)
    yield from nounless


def _reasons(
    query: Query,
    shortlist: Shortlist,
    graph: ExplanationGraph,
    similarity: Similarity | None,
    suggestion: Suggestion,
) -> Reasons:
    spans = suggestion.spans
    handles = [suggestion.keyphrase.handle] if suggestion.keyphrase else []
    numbers = query.model.vocabulary.find(handles)
    return Reasons(
        suggestion=suggestion,
        vertex=graph.vertex_of(suggestion),
        sentence=query.analysis.sentence_at(spans[0][0]) if spans else None,
        neighbours=_neighbours(shortlist, numbers),
        metadata=_shared_values(shortlist, numbers) if handles else (),
        path=graph.path_to(suggestion),
        uses=int(query.model.uses[numbers].sum()),
        alternatives=() if handles else _alternatives(query, suggestion),
        paraphrase=similarity.paraphrase(numbers[0])
        if similarity and handles and not spans
        else "",
    )


def _as_own_keyphrase(query: Query, reasons: Reasons) -> Reasons:
    """Show a phrase as the keyphrase that it spells, where only the record left out carries that.

    Without that record there is no such keyphrase, but to its indexer there is.
    """
    phrase, (_, own) = reasons.suggestion, query.model.records.keyphrases.gather(query.left_out)
    if phrase.keyphrase or not len(own):
        return reasons
    alone = [query.model.vocabulary[k] for k in own[~query.model.exists(own)]]
    for keyphrase in similar_keyphrases(query.whole_model, phrase.label, limit=len(own)):
        if keyphrase in alone:
            suggestion = replace(phrase, label=keyphrase.label, keyphrase=keyphrase)
            return replace(reasons, suggestion=suggestion, alternatives=())
    return reasons


def _neighbours(shortlist: Shortlist, keyphrases: Ints) -> tuple[Neighbour, ...]:
    """Return the nearest of the records that voted for the keyphrase."""
    retrieval, ids = shortlist.retrieval, shortlist.batch.model.records.ids
    near, (voters, hits) = retrieval.similar.neighbours, retrieval.neighbour_votes
    voters = voters[np.isin(retrieval.keyphrases.take(hits), keyphrases)][:_NEIGHBOURS]
    return tuple(
        Neighbour(ids.text(near.rows[v]), round(float(near.cosines[v]), 4)) for v in voters
    )


def _shared_values(shortlist: Shortlist, keyphrase: Ints) -> tuple[SharedValue, ...]:
    shared, batch = shortlist.retrieval.metadata, shortlist.batch
    named = {each.key: each for each in values_of(batch.records[0].metadata, batch.language)}
    carrying = batch.model.metadata.records_with_both(shared.values, keyphrase)
    shares = carrying / (shared.counts + SMOOTHING) * shared.is_specific
    telling = best(shares * (shares >= _TELLING_SHARE), len(shares), shared.values)
    found: dict[str, SharedValue] = {}
    for at in telling.tolist():
        _, name, text = named[int(shared.values[at])]
        found.setdefault(name, SharedValue(name, text, int(shared.counts[at]), int(carrying[at])))
    return tuple(found.values())


def _alternatives(query: Query, phrase: Suggestion) -> tuple[str, ...]:
    analysis = query.analysis
    spans = [
        span
        for t in query.topics_at(phrase.spans)
        for span in analysis.spans(query.topics.members(t))
    ]
    labels = {analysis.label(span).casefold(): analysis.label(span) for span in spans}
    labels.pop(phrase.label.casefold(), None)
    return tuple(labels.values())[:_ALTERNATIVES]
