"""The reasons for a record's best suggestions, and the graph behind them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from keyco.arrays import Ints, best
from keyco.errors import KeycoError
from keyco.explanations.companions import similar_keyphrases
from keyco.explanations.graph import ExplanationGraph
from keyco.explanations.selection import GraphSelection, select_learned, select_topiccorank
from keyco.keyphrases import Keyphrase
from keyco.learning.index.metadata import values_of
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.learning.retrieval.metadata import SMOOTHING
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.records import Record
from keyco.suggestions import Explanation, Neighbour, Reasons, SharedValue, Suggestion

_NEIGHBOURS = 3
_ALTERNATIVES = 6
_MIN_SHARE = 0.1
"""Of the records with a metadata value, how many must carry a keyphrase for it to be a reason."""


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
    query = Query(model, record, leave_out)
    if method == "learned":
        selection = select_learned(query, assigned, extracted, thresholds)
    elif method == "topiccorank":
        selection = select_topiccorank(query, assigned, extracted)
    else:
        raise KeycoError(f"only learned and topiccorank are explained, not {method!r}")
    keyphrases, phrases = selection.keyphrases, selection.phrases
    graph = ExplanationGraph(query, selection.shortlist.keyphrases, keyphrases, phrases)
    reasons = [
        _as_own_keyphrase(query, _reasons(query, selection, graph, each))
        for each in [*keyphrases, *phrases]
    ]
    of_vocabulary = [each for each in reasons if each.suggestion.keyphrase]
    if method == "learned":
        # A phrase that has just become the record's own keyphrase takes its place among the others.
        of_vocabulary.sort(key=lambda each: -each.suggestion.score)
    return Explanation(
        assigned=tuple(of_vocabulary),
        extracted=tuple(each for each in reasons if not each.suggestion.keyphrase),
        vertices=graph.vertices,
        edges=graph.edges,
        expected_f1=selection.expected_f1,
        cutoff=selection.cutoff,
    )


def similar_records(
    model: DomainModel, record: Record, keyphrases: Iterable[Keyphrase]
) -> list[tuple[Neighbour, ...]]:
    """Return, for each keyphrase, the most similar records that have it. Nothing is ranked."""
    shortlist = Shortlist(Query(model, record))
    return [_neighbours(shortlist, model.vocabulary.find([each.handle])) for each in keyphrases]


def _reasons(
    query: Query, selection: GraphSelection, graph: ExplanationGraph, suggestion: Suggestion
) -> Reasons:
    shortlist, similarity = selection.shortlist, selection.similarity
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
    phrase = reasons.suggestion
    _, own = query.model.records.keyphrases.gather(query.left_out)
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
    retrieval = shortlist.retrieval
    ids = shortlist.batch.model.records.ids
    near = retrieval.similar.neighbours
    voters, hits = retrieval.neighbour_votes
    voters = voters[np.isin(retrieval.keyphrases.take(hits), keyphrases)][:_NEIGHBOURS]
    return tuple(
        Neighbour(ids.text(near.rows[v]), round(float(near.cosines[v]), 4)) for v in voters
    )


def _shared_values(shortlist: Shortlist, keyphrase: Ints) -> tuple[SharedValue, ...]:
    """Return, for each metadata name, the value that best predicts the keyphrase."""
    shared = shortlist.retrieval.metadata
    batch = shortlist.batch
    named = {each.key: each for each in values_of(batch.records[0].metadata, batch.language)}
    carrying = batch.model.metadata.records_with_both(shared.values, keyphrase)
    shares = carrying / (shared.counts + SMOOTHING) * shared.is_specific
    strongest = best(shares * (shares >= _MIN_SHARE), len(shares), shared.values)
    found: dict[str, SharedValue] = {}
    for at in strongest.tolist():
        _, name, text = named[int(shared.values[at])]
        found.setdefault(name, SharedValue(name, text, int(shared.counts[at]), int(carrying[at])))
    return tuple(found.values())


def _alternatives(query: Query, phrase: Suggestion) -> tuple[str, ...]:
    """Return the other candidates of the phrase's topics."""
    analysis = query.analysis
    spans = [
        span
        for t in query.topics_at(phrase.spans)
        for span in analysis.spans(query.topics.members(t))
    ]
    labels = {analysis.label(span).casefold(): analysis.label(span) for span in spans}
    labels.pop(phrase.label.casefold(), None)
    return tuple(labels.values())[:_ALTERNATIVES]
