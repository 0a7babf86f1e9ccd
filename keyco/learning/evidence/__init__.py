"""What is known about each item of a shortlist.

A source of evidence is one function, which returns rows of numbers with a column for each item.
After changing any, rebuild the bundled ranker.
"""

from collections.abc import Callable, Sequence

import numpy as np

from keyco.arrays import Floats
from keyco.learning.evidence.graph import graph
from keyco.learning.evidence.habits import domain, habits
from keyco.learning.evidence.records import profiles, regression, similar_records
from keyco.learning.evidence.text import grammar, occurrence
from keyco.learning.evidence.words import label_words
from keyco.learning.shortlist import Shortlist

Source = Callable[[Shortlist], Sequence[Floats]]

SOURCES: tuple[Source, ...] = (
    similar_records,
    regression,
    profiles,
    label_words,
    graph,
    habits,
    domain,
    occurrence,
    grammar,
)


def gather(shortlist: Shortlist) -> Floats:
    """Return a row of evidence for each item."""
    return np.array([row for source in SOURCES for row in source(shortlist)], np.float32).T
