"""The features of a shortlist's items, which are all that the ranker knows of them.

A source is a function of the shortlist that returns named columns, each of shape (items,). After
changing any, rebuild the bundled ranker. A feature whose values change takes a new name, since
the names are what tells a stored training that it is out of date.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from keyco.arrays import Columns
from keyco.learning.batch import Batch
from keyco.learning.features.factors import factors
from keyco.learning.features.keyphraseness import keyphraseness
from keyco.learning.features.metadata import descriptions, language, metadata
from keyco.learning.features.records import (
    centroids,
    classifiers,
    neighbours,
    regression,
    title_votes,
)
from keyco.learning.features.text import grammar, occurrence, wording
from keyco.learning.features.words import label_words, word_votes
from keyco.learning.model import DomainModel
from keyco.learning.ranker.passes import RankerInput
from keyco.learning.ranker.reranking import Cooccurrence, TopItems, reranking
from keyco.learning.retrieval.shortlist import Shortlist
from keyco.records import Record

SOURCES: tuple[Callable[[Shortlist], Columns], ...] = (
    neighbours,
    title_votes,
    regression,
    classifiers,
    factors,
    centroids,
    label_words,
    word_votes,
    keyphraseness,
    occurrence,
    wording,
    grammar,
    language,
    metadata,
    descriptions,
)


def ranker_input(shortlist: Shortlist) -> RankerInput:
    """The features are in the order of `SOURCES`."""
    columns = [column for source in SOURCES for column in source(shortlist).values()]
    return RankerInput(np.array(columns, np.float32), _cooccurrence(shortlist))


@cache
def feature_names() -> tuple[str, ...]:
    """Return `source.column` for each input of the second network. The first reads a prefix.

    The names are the same for every record, so they are taken from an empty one.
    """
    shortlist = Shortlist(Batch(DomainModel("en"), [Record("")], "en"))
    columns = {source.__name__: source(shortlist) for source in SOURCES}
    cooccurrence = _cooccurrence(shortlist)
    columns["reranking"] = reranking(cooccurrence, TopItems(cooccurrence, np.zeros(0)))
    return tuple(f"{source}.{name}" for source, names in columns.items() for name in names)


def _cooccurrence(shortlist: Shortlist) -> Cooccurrence:
    batch, (items, words) = shortlist.batch, shortlist.words
    keyphrases = np.full(shortlist.size, -1)
    keyphrases[shortlist.is_keyphrase] = shortlist.keyphrases
    return Cooccurrence(
        records=shortlist.records,
        keyphrases=keyphrases,
        uses=shortlist.uses,
        shared_records=batch.model.graph.among,
        indexed=batch.indexed,
        word_items=items,
        word_stems=words["stem"].astype(np.uint32),
    )
