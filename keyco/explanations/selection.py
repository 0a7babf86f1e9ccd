"""Which of a record's suggestions are shown and explained, for each method that has reasons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from keyco.arrays import Ints, expand_ranges
from keyco.learning.query import Query
from keyco.learning.rescoring.similarity import Similarity
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.methods import learned, topiccorank
from keyco.methods.lengths import expected_f1, own_length_list
from keyco.methods.wording import topic_or_keyphrase
from keyco.suggestions import Suggestion
from keyco.text.tagging import Tag

_LIKELY = 0.3


@dataclass(frozen=True, slots=True)
class GraphSelection:
    """The best keyphrases and phrases. Only `learned` gives the fields that have a default."""

    shortlist: Shortlist
    keyphrases: list[Suggestion]
    phrases: list[Suggestion]
    similarity: Similarity | None = None
    expected_f1: float | None = None
    cutoff: float | None = None
    """The lowest score in the own-length list."""


def select_learned(
    query: Query, assigned: int, extracted: int, thresholds: tuple[float, float]
) -> GraphSelection:
    ranked = learned.rank_all(query)[0]
    shortlist, count = ranked.shortlist, ranked.expected_count
    lowest = np.where(ranked.order < len(shortlist.keyphrases), *thresholds)
    order = ranked.order[ranked.probabilities[ranked.order] >= lowest]
    is_keyphrase = order < len(shortlist.keyphrases)
    keyphrases = [ranked.suggestion(item) for item in order[is_keyphrase][:assigned]]
    offered = map(ranked.suggestion, order[~is_keyphrase])
    return GraphSelection(
        shortlist,
        keyphrases,
        phrases=list(islice(_self_contained(query, offered, keyphrases), extracted)),
        similarity=ranked.similarity,
        expected_f1=expected_f1(list(islice(ranked, 10)), count),
        cutoff=min((each.score for each in own_length_list(ranked, count)), default=None),
    )


def select_topiccorank(query: Query, assigned: int, extracted: int) -> GraphSelection:
    scores = topiccorank.score(query)
    keyphrases = list(islice(topiccorank.best_keyphrases(query, scores), assigned))
    by_score = topiccorank.topic_order(scores)
    topics = (topic_or_keyphrase(query, topic, scores.topics[topic]) for topic in by_score)
    new = (each for each in topics if each and not each.keyphrase and not query.model.closed)
    return GraphSelection(Shortlist(query), keyphrases, list(islice(new, extracted)))


def _self_contained(
    query: Query, phrases: Iterable[Suggestion], keyphrases: Iterable[Suggestion]
) -> Iterator[Suggestion]:
    """Pass over an unlikely phrase that is cut from a longer one, or adds no word.

    Unlikely ones without a noun come last.
    """
    analysis = query.analysis
    nominal = np.append(analysis.nominal, False)  # The extra place serves both ends of the text.
    unlisted = analysis.nominal.copy()

    def tokens(suggestion: Suggestion) -> tuple[Ints, Ints, Ints]:
        """Return each span's first token, the token after each, and all the tokens inside."""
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
