"""Keyphrases found from other keyphrases, or from a phrase, rather than from a record."""

from collections.abc import Sequence

import numpy as np

from keyco.arrays import best, distinct, sums
from keyco.keyphrases import Keyphrase
from keyco.learning.model import DomainModel
from keyco.learning.query import Query
from keyco.records import Record
from keyco.suggestions import Suggestion


def companions(
    model: DomainModel, handles: Sequence[str], *, limit: int, leave_out: str | None = None
) -> list[Suggestion]:
    """Return the keyphrases that go with these, scored by the share of their records."""
    query, vocabulary = Query(model, Record(""), leave_out), model.vocabulary
    chosen = vocabulary.find(handles)
    chosen = distinct(chosen[chosen >= 0])
    sources, targets, shared = model.graph.edges_from(chosen, query.left_out_keyphrases)
    shares = shared / (query.uses[chosen][sources] + 1)
    scores = sums(targets, shares, len(vocabulary)).round(9) / max(1, len(chosen))
    scores[chosen] = 0
    scores *= query.suggestible(np.arange(len(vocabulary)))
    found = best(scores, limit, vocabulary.keyphrases.values["identity"])
    return [Suggestion(vocabulary[k].label, float(scores[k]), vocabulary[k]) for k in found]


def similar_keyphrases(model: DomainModel, phrase: str, *, limit: int) -> list[Keyphrase]:
    """Return the keyphrases with a label that has the phrase's stems, most used first."""
    query = Query(model, Record("", title=phrase))
    matches, words = query.matches, np.count_nonzero(query.analysis.terms["stem"])
    whole = distinct(matches.keyphrases[matches.runs.lengths == words])
    found = [(-query.uses[k], model.vocabulary[k]) for k in whole[query.suggestible(whole)]]
    return [each for _, each in sorted(found, key=lambda pair: (pair[0], pair[1].key))][:limit]
