"""Suggestions for a model's own records, none of which vouches for itself."""

from collections.abc import Sequence

from keyco.learning.batch import BATCH_SIZE
from keyco.learning.model import DomainModel
from keyco.methods import suggest_all
from keyco.records import Record
from keyco.suggestions import Suggestion

_SUGGESTIONS = 40
_LEFT_OUT_SHARE = 0.01


def assigned_without_themselves(
    model: DomainModel, records: Sequence[Record], lowest: float
) -> list[list[Suggestion]]:
    """Return each record's likeliest keyphrases, down to the `lowest` probability.

    A batch is left out of the model together, so it is at most a hundredth of the domain. Its
    records stand far apart: adjacent ones tend to be of one series, and tell most about each other.
    """
    most = int(len(model) * _LEFT_OUT_SHARE) if len(model) else BATCH_SIZE
    size = max(1, min(BATCH_SIZE, most))
    step = -(-len(records) // size)
    found: list[list[Suggestion]] = [[] for _ in records]
    for start in range(step):
        batch = records[start::step]
        others = model.without(model.records.find_same(batch)[1])
        rankings = suggest_all(others, batch, limit=_SUGGESTIONS, threshold=lowest)
        found[start::step] = ([s for s in each.suggestions if s.keyphrase] for each in rankings)
    return found
