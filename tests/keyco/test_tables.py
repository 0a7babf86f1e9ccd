"""The growing arrays, held against plain lists and counters."""

import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco.learning.storage import load, save
from keyco.sorted_tables import CountTable, Postings
from keyco.tables import Rows, Strings

KEYS = np.arange(12, dtype=np.uint32)
BATCHES = st.lists(st.lists(st.integers(0, 11), max_size=6), max_size=10)


@pytest.fixture(autouse=True, scope="module")
def short_runs():
    """With runs this short, entries keep moving from the new run to the long one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("keyco.sorted_tables.SHORT_RUN", 4)
        yield


def append(rows, lists):
    rows.extend(np.array([each for row in lists for each in row]), [len(row) for row in lists])


def through_a_file(state, blank):
    file = io.BytesIO()
    save(state, file)
    load(blank, io.BytesIO(file.getvalue()))
    return blank


@settings(max_examples=40)
@given(BATCHES)
def test_postings_find_every_value_of_a_key(batches):
    postings, expected = Postings(np.uint32, np.int32), []
    for keys in batches:
        values = range(len(expected), len(expected) + len(keys))
        postings.add(np.array(keys, np.uint32), np.array(values, np.int32))
        expected += zip(keys, values, strict=True)
        assert sorted(zip(*postings.find(KEYS), strict=True)) == sorted(expected)
        postings = through_a_file(postings, Postings(np.uint32, np.int32))


@settings(max_examples=40)
@given(BATCHES, st.randoms())
def test_a_count_table_counts_as_a_counter_does_up_and_down_again(batches, chance):
    tally, expected = CountTable(np.uint32), Counter()
    for step in (1, -1):
        for keys in chance.sample(batches, len(batches)):
            tally.count(np.array(keys, np.uint32), step)
            expected.update({key: step * keys.count(key) for key in keys})
            assert tally.counts_of(KEYS).tolist() == [expected[k] for k in range(12)]
            pairs, _, counts = tally.between(KEYS[::2], KEYS[1::2])
            totals = [expected[k] + expected[k + 1] for k in range(0, 12, 2)]
            assert np.bincount(pairs, counts, 6).tolist() == totals
        tally = through_a_file(tally, CountTable(np.uint32))


@settings(max_examples=30)
@given(BATCHES, st.integers(0, 10))
def test_a_count_table_without_some_keys_leaves_the_table_as_it_is(batches, cut):
    tally, every = CountTable(np.uint32), [key for keys in batches for key in keys]
    for keys in batches:
        tally.count(np.array(keys, np.uint32))
    rest = tally.without(np.array(every[:cut], np.uint32))
    assert rest.counts_of(KEYS).tolist() == [every[cut:].count(key) for key in range(12)]
    assert tally.counts_of(KEYS).tolist() == [every.count(key) for key in range(12)]


@settings(max_examples=30)
@given(BATCHES, BATCHES)
def test_rows_keep_growing_after_they_were_saved(earlier, later):
    rows = Rows(np.int32)
    append(rows, earlier)
    rows = through_a_file(rows, Rows(np.int32))
    for row in later:
        append(rows, [row])

    backwards = (earlier + later)[::-1]
    segments, entries = rows.gather(np.arange(len(rows))[::-1])
    assert [entries[segments == at].tolist() for at in range(len(rows))] == backwards


def test_strings_come_back_whatever_they_hold():
    texts, strings = ["", "côté", "a\0b\0", "\ud800", "𝔸"], Strings()
    strings.add(texts)
    assert [strings.text(row) for row in range(len(texts))] == texts


@pytest.mark.parametrize("count", range(4))
@pytest.mark.parametrize("roomy", [False, True])
def test_restored_rows_keep_their_entries_as_they_grow(count, roomy):
    saved, rows = Rows(np.int32), Rows(np.int32)
    append(saved, [[7, number] for number in range(count)])
    rows.restore({name: array.copy() for name, array in saved.arrays()})
    if roomy:
        rows.make_room()
    append(rows, [[9]])
    assert [rows[at].tolist() for at in range(len(rows))] == [*([7, n] for n in range(count)), [9]]
