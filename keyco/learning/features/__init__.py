"""The features of a shortlist's items, which are all that the ranker knows of them.

A source is a function of the shortlist that returns named columns, each of shape (items,). After
changing any, rebuild the bundled ranker. A feature whose values change takes a new name, since
the names are what tells a stored training that it is out of date.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from keyco.arrays import Columns
from keyco.learning.features.graph import graph
from keyco.learning.features.keyphraseness import keyphraseness
from keyco.learning.features.metadata import descriptions, language, metadata, metadata_votes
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
from keyco.learning.query import Query
from keyco.learning.ranker.passes import RankerInput
from keyco.learning.ranker.reranking import Cooccurrence, reranking
from keyco.learning.retrieval.shortlist import Shortlist, make_shortlists
from keyco.records import Record

SOURCES: tuple[Callable[[Shortlist], Columns], ...] = (
    neighbours,
    title_votes,
    regression,
    classifiers,
    centroids,
    label_words,
    word_votes,
    graph,
    keyphraseness,
    occurrence,
    wording,
    grammar,
    language,
    metadata,
    metadata_votes,
    descriptions,
)


def ranker_inputs(shortlists: Sequence[Shortlist]) -> list[RankerInput]:
    """Return the ranker's input for each shortlist, with the columns in the order of `SOURCES`."""
    by_source = [[source(shortlist) for shortlist in shortlists] for source in SOURCES]
    matrices = (
        np.array([column for columns in sources for column in columns.values()], np.float32).T
        for sources in zip(*by_source, strict=True)
    )
    return list(map(RankerInput, matrices, map(_cooccurrence, shortlists)))


@cache
def feature_names() -> tuple[str, ...]:
    """Return `source.column` for each input of the second network. The first reads a prefix.

    The names are the same for every record, so they are taken from an empty one.
    """
    [shortlist] = make_shortlists([Query(DomainModel("en"), Record(""))])
    columns = {source.__name__: source(shortlist) for source in SOURCES}
    columns["reranking"] = reranking(_cooccurrence(shortlist), np.zeros(0), np.zeros(0, np.intp))
    return tuple(f"{source}.{name}" for source, names in columns.items() for name in names)


def _cooccurrence(shortlist: Shortlist) -> Cooccurrence:
    items, words = shortlist.words
    shared, records = shortlist.shared_records.astype(np.float32), shortlist.query.records
    return Cooccurrence(shortlist.uses, shared, records, items, words["stem"].copy())
