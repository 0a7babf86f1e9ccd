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
    """Return the keyphrases that co-occur with these.

    The score of k is the mean, over these keyphrases c, of shared records(c, k) / (uses(c) + 1).
    """
    query, vocabulary = Query(model, Record(""), leave_out), model.vocabulary
    chosen = vocabulary.find(handles)
    chosen = distinct(chosen[chosen >= 0])
    sources, targets, shared = model.graph.edges_from(chosen, query.left_out_keyphrases)
    shares = shared / (query.uses[chosen][sources] + 1)
    scores = sums(targets, shares, len(vocabulary)).round(9) / max(1, len(chosen))
    scores[chosen] = 0
    numbers = np.arange(len(vocabulary))
    scores *= query.suggestible(numbers)
    found = best(scores, limit, vocabulary.identities(numbers))
    return [Suggestion(vocabulary[k].label, float(scores[k]), vocabulary[k]) for k in found]


def similar_keyphrases(model: DomainModel, phrase: str, *, limit: int) -> list[Keyphrase]:
    """Return the keyphrases with a label that has the phrase's stems, most used first."""
    query = Query(model, Record("", title=phrase, language=model.language))
    matches, words = query.matches, np.count_nonzero(query.analysis.terms["stem"])
    whole = distinct(matches.keyphrases[matches.runs.lengths == words])
    found = [(-query.uses[k], model.vocabulary[k]) for k in whole[query.suggestible(whole)]]
    return [each for _, each in sorted(found, key=lambda pair: (pair[0], pair[1].key))][:limit]
