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
    vocabulary, records = model.vocabulary, model.records
    model = model.without(records.rows_of([] if leave_out is None else [leave_out]))
    chosen = vocabulary.find(handles)
    chosen = distinct(chosen[chosen >= 0])
    sources, rows = model.records.rows_with(chosen)
    uses, others = records.keyphrases.gather(rows)
    shares = 1 / (model.uses.take(chosen.take(sources)) + 1)
    scores = sums(others, shares.take(uses), len(vocabulary)).round(9) / max(1, len(chosen))
    scores[chosen] = 0
    numbers = np.arange(len(vocabulary))
    scores *= model.suggestible(numbers)
    found = best(scores, limit, vocabulary.identities(numbers))
    return [Suggestion(vocabulary[k].label, float(scores[k]), vocabulary[k]) for k in found]


def similar_keyphrases(model: DomainModel, phrase: str, *, limit: int) -> list[Keyphrase]:
    """Return the keyphrases with a label that has the phrase's stems, most used first."""
    query = Query(model, Record("", title=phrase, language=model.language))
    matches = query.matches
    words = np.count_nonzero(query.analysis.terms["stem"])
    whole = distinct(matches.keyphrases[matches.runs.lengths == words])
    found = whole[model.suggestible(whole)].tolist()
    found.sort(key=lambda k: (-model.uses[k], model.vocabulary[k].key))
    return [model.vocabulary[k] for k in found[:limit]]
