"""From what a method has scored to the suggestion that shows it."""

from keyco.learning.batch import Batch
from keyco.learning.query import Query
from keyco.suggestions import Suggestion
from keyco.text.analysis import Runs


def assigned(batch: Batch, keyphrase: int, score: float, record: int = 0) -> Suggestion:
    """Show a keyphrase by its preferred label, whichever of its labels the text holds."""
    entry = batch.model.vocabulary[keyphrase]
    return Suggestion(entry.label, float(score), entry, batch.spans_of(keyphrase, record))


def extracted(batch: Batch, runs: Runs, score: float, record: int = 0) -> Suggestion:
    """Show a phrase as the first of its runs is written."""
    label, spans = batch.phrase(runs, record)
    return Suggestion(label, float(score), None, spans)


def topic_suggestion(query: Query, topic: int, score: float) -> Suggestion:
    """Show a topic as its first candidate."""
    return extracted(query, query.topics.members(topic), score)


def topic_or_keyphrase(query: Query, topic: int, score: float) -> Suggestion | None:
    """Show a topic as the keyphrase that its first candidate spells, if there is one.

    Return nothing if that keyphrase may not be suggested.
    """
    keyphrase = query.spelled(query.topics.first_candidates[topic])
    if keyphrase is None:
        return topic_suggestion(query, topic, score)
    return assigned(query, keyphrase, score) if query.model.suggestible(keyphrase) else None
