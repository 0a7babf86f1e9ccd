"""What is known about each item of a shortlist.

A source of evidence is one function, which returns rows of numbers with a column for each item.
After changing any, rebuild the bundled ranker.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from keyco.arrays import Floats
from keyco.learning.evidence.graph import graph
from keyco.learning.evidence.habits import habits
from keyco.learning.evidence.records import profiles, regression, similar_records
from keyco.learning.evidence.text import grammar, occurrence
from keyco.learning.evidence.words import label_words, voted_words
from keyco.learning.shortlist import Shortlist

Source = Callable[[Shortlist], Sequence[Floats]]

SOURCES: tuple[Source, ...] = (
    similar_records,
    regression,
    profiles,
    label_words,
    voted_words,
    graph,
    habits,
    occurrence,
    grammar,
)


def gather(shortlists: Sequence[Shortlist]) -> list[Floats]:
    """Return, for each shortlist, a row of evidence for each item."""
    by_source = [[source(shortlist) for shortlist in shortlists] for source in SOURCES]
    return [np.array(list(chain(*rows)), np.float32).T for rows in zip(*by_source, strict=True)]
