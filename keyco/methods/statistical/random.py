"""Popova's control: the same candidates, in a random order that the text seeds."""

from collections.abc import Iterator

import numpy as np

from keyco.learning.query import Query
from keyco.methods.options import Options
from keyco.methods.statistical.candidates import Candidates
from keyco.suggestions import Suggestion


def rank(query: Query, options: Options) -> Iterator[Suggestion]:
    candidates = Candidates(query, options)
    generator = np.random.default_rng(int(query.record.digest, 16))
    return candidates.ranked_by(generator.random(len(candidates.phrases.starts)))
