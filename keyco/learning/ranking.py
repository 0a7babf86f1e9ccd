"""From a shortlist to a probability for each item, in two passes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyco.arrays import Floats, Ints
from keyco.learning.company import Ties, company, ties_of
from keyco.learning.evidence import gather
from keyco.learning.ranker import Network, Ranker
from keyco.learning.shortlist import Shortlist

LEADERS = 40


class Case(NamedTuple):
    """All that the ranker sees of a record, in training and in use alike."""

    evidence: Floats
    ties: Ties


def cases_of(shortlists: Sequence[Shortlist]) -> list[Case]:
    return list(map(Case, gather(shortlists), map(ties_of, shortlists)))


def first_pass(network: Network, case: Case) -> tuple[Floats, Ints, Floats]:
    """Return every item's probability, the leaders, and the leaders' evidence for a second pass."""
    chances = network(case.evidence)
    leaders = (-chances).argsort(kind="stable")[:LEADERS]
    evidence = np.hstack([case.evidence[leaders], company(case.ties, chances, leaders)])
    return chances, leaders, evidence


def probabilities(ranker: Ranker, case: Case) -> Floats:
    chances, leaders, evidence = first_pass(ranker.first, case)
    chances[leaders] = ranker.second(evidence)
    return chances
