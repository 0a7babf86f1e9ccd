"""Comparing the ranker's input with values worked out on paper."""

from itertools import combinations

import numpy as np
import pytest

from keyco import DomainModel, Keyphrase
from keyco.learning.features import feature_names, ranker_input
from keyco.learning.query import Query
from keyco.learning.retrieval.shortlist import Shortlist
from tests.keyco.examples import indexed

# Postings hold their weights in 16 bits.
TOLERANCE = 1e-3


def untrained(*records, vocabulary=()):
    """Return an English model of (title, *labels), with an empty idf table.

    Every word then weighs the same, and bigrams nothing. So the cosine of two titles of m and n
    distinct short words is the number that they share, over √(m·n).
    """
    model = DomainModel("en")
    model.put_keyphrases(map(Keyphrase, vocabulary))
    model.add(indexed(str(number), *record) for number, record in enumerate(records))
    return model


def features(model, record, labels):
    """Return the first network's input for the items with these labels."""
    query = Query(model, record)
    shortlist = Shortlist(query)
    phrases = range(len(shortlist.keyphrases), shortlist.size)
    items = [model.vocabulary[number].label for number in shortlist.keyphrases]
    items += [query.phrase(shortlist.runs_of(item))[0] for item in phrases]
    return ranker_input(shortlist).features.T[[items.index(label) for label in labels]]


def check(source, matrix, expected):
    """Compare all of the source's columns, in an example where none could pass for another."""
    found = {
        name.removeprefix(f"{source}."): column.tolist()
        for name, column in zip(feature_names(), matrix.T, strict=False)
        if name.startswith(f"{source}.")
    }
    assert found == {name: pytest.approx(row, abs=TOLERANCE) for name, row in expected.items()}
    for (a, one), (b, other) in combinations({"zero": 0, **expected}.items(), 2):
        assert not np.allclose(one, other, atol=3 * TOLERANCE), f"the example confuses {a} and {b}"
