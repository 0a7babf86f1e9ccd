from dataclasses import astuple

import pytest

from keyco import DomainModel, KeycoError
from keyco.evaluation import held_out
from keyco.evaluation.forecast import Trial, at_bar, cross_validate, folds_of
from tests.keyco.examples import indexed


def issues(count):
    """Return journal issues of 20 records. Only its siblings can teach a record its keyphrase."""
    return [
        indexed(f"{n:04}", f"Notice {n} du volume {'abcdefgh'[n // 20] * 4}", f"secret{n // 20}")
        for n in range(count)
    ]


def test_neighbouring_records_do_not_help_each_other(monkeypatch):
    monkeypatch.setattr(held_out, "train", DomainModel.build)
    records = issues(100)
    trials = cross_validate(DomainModel.build(records, language="fr"), records)
    assert [trial.f1 for trial in trials] == [0] * 100


def test_too_few_records_are_refused_with_the_number_needed():
    with pytest.raises(KeycoError, match="100 are needed, and there are 99"):
        cross_validate(DomainModel("fr"), issues(99))


@pytest.mark.parametrize("count", [100, 359, 360, 5000])
def test_the_folds_are_even_and_keep_neighbours_together(count):
    records = [indexed(f"{number:04}", "Notice") for number in range(count)]
    folds = folds_of(reversed(records))
    fold_of = {record.id: number for number, fold in enumerate(folds) for record in fold}
    assert sum(map(len, folds)) == len(fold_of) == count
    assert all(abs(len(fold) - count / 5) <= 2 for fold in folds)
    order = [fold_of[record.id] for record in records]
    assert sum(map(int.__ne__, order, order[1:])) < count / 20


def test_a_bar_counts_the_records_that_promise_at_least_so_much():
    trials = [Trial(0.6, 1, 0.8)] * 10 + [Trial(0.7, 0.5, 0.4)] * 10 + [Trial(0.59, 0, 0)] * 60
    found = at_bar(trials, 0.6)
    assert found.share == 0.25
    # The standard deviation is 0.2052, so the interval is ± 0.0899.
    assert astuple(found.reached) == pytest.approx((20, 0.65, 0.75, 0.6, 0.5101), abs=1e-4)
    assert astuple(at_bar(trials, 0.7)) == (0.7, 0.125, None)
