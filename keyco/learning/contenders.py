"""The keyphrases of the vocabulary that are worth ranking for a text."""

import numpy as np

from keyco.arrays import Floats, Ints, best, relative
from keyco.learning.findings import Findings

KEYPHRASES = 100


def best_keyphrases(findings: Findings) -> Ints:
    query = findings.query
    if _is_about_nothing(findings):
        return np.zeros(0, np.intp)
    met = findings.association > 0.03 * findings.association.max(initial=0)
    met[findings.coverage[1]] = True
    # The domain's commonest keyphrases are worth a look whatever the text says.
    keyphrases = (met | (query.uses > query.records // 30)).nonzero()[0]
    keyphrases = keyphrases[query.suggestible(keyphrases)]
    identities = query.model.vocabulary.keyphrases.values["identity"][keyphrases]
    chosen: Ints = keyphrases[best(_merits(findings, keyphrases), KEYPHRASES, identities)]
    return chosen


def _is_about_nothing(findings: Findings) -> bool:
    """It has no candidate, holds no label, and is not much like any indexed record."""
    query, likeness = findings.query, findings.neighbours.cosines.max(initial=0)
    says_nothing = query.analysis.is_tagged and not (len(query.topics) or len(query.matches.labels))
    return bool(says_nothing and likeness < 0.5)


def _merits(findings: Findings, keyphrases: Ints) -> Floats:
    """Blend the findings roughly: all that counts here is not to miss a good keyphrase."""
    query, covered = findings.query, findings.covered.take(keyphrases)
    held = np.zeros(len(query.uses), np.bool_)
    held[query.matches.keyphrases] = True
    votes = relative(np.maximum(findings.regression.take(keyphrases), 0))
    votes += relative(findings.association.take(keyphrases))
    votes += relative(findings.centroid_cosines(keyphrases))
    merits = votes + (3 * votes + 0.5 * covered) * covered * covered + 0.3 * held.take(keyphrases)
    merits += query.uses.take(keyphrases) / (query.records + 20)
    positive: Floats = merits.round(9) + 1e-6
    return positive
