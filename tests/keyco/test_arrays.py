"""The array idioms, held against plain lists."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco.arrays import Numbering, best, best_of_each, grouped, join, pairs_within, stable_order

KEYS = st.lists(st.integers(0, 9), max_size=20).map(lambda keys: np.array(keys, np.intp))


@pytest.mark.parametrize(("count", "expected"), [(1, [4]), (2, [4, 3]), (9, [4, 3, 0, 2])])
def test_the_best_are_positive_and_ties_go_by_the_tiebreak(count, expected):
    scores, tiebreak = np.array([2.0, 0, 1, 2, 5, -1]), np.array([9, 0, 0, 1, 9, 0])
    assert best(scores, count, tiebreak).tolist() == expected


@settings(max_examples=40)
@given(KEYS, st.integers(0, 4), st.randoms())
def test_each_segment_has_its_own_best(segments, count, chance):
    every = range(len(segments))
    scores = np.array([chance.choice([-1, 0, 1e-9, 0.5, 7]) for _ in every])
    tiebreak = np.array(chance.sample(every, len(every)))
    ordered = sorted(
        (at for at in every if scores[at] > 0), key=lambda at: (-scores[at], tiebreak[at])
    )
    expected = [
        at for own in range(10) for at in [at for at in ordered if segments[at] == own][:count]
    ]
    assert best_of_each(segments, scores, count, tiebreak).tolist() == expected


@settings(max_examples=40)
@given(KEYS)
def test_keys_are_ordered_and_numbered_as_sorting_does(keys):
    unique, numbering = sorted(set(keys)), Numbering(10, keys[:3], keys[3:])
    assert stable_order(keys).tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert [each.tolist() for each in grouped(keys)] == [unique, [*map(unique.index, keys)]]
    assert numbering.keys.tolist() == unique
    assert numbering[np.arange(10)].tolist() == [
        unique.index(k) if k in unique else -1 for k in range(10)
    ]


@settings(max_examples=40)
@given(KEYS.map(np.sort), KEYS)
def test_every_two_equal_keys_are_paired(ordered, keys):
    across = product(range(len(keys)), range(len(ordered)))
    assert [*zip(*join(ordered, keys), strict=True)] == [
        (a, b) for a, b in across if keys[a] == ordered[b]
    ]
    within = combinations(range(len(ordered)), 2)
    assert [*zip(*pairs_within(ordered), strict=True)] == [
        (a, b) for a, b in within if ordered[a] == ordered[b]
    ]
