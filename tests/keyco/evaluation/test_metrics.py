import math
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco.evaluation import curves, significance
from keyco.evaluation.matching import match_key
from keyco.evaluation.metrics import Reference, average
from keyco.keyphrases import Keyphrase
from keyco.records import Record
from keyco.suggestions import Ranking, Suggestion
from keyco.text.languages import LANGUAGES


def judge(wanted, suggested, limit, title="", abstract="", scores=None, language="en"):
    record = Record("r", title, abstract, keyphrases=tuple(map(Keyphrase, wanted)))
    suggestions = tuple(map(Suggestion, suggested, scores or [0.0] * len(suggested)))
    return Reference(record, language).judge(Ranking(suggestions, scores and 0.5), limit)


def test_scores_agree_with_an_example_worked_on_paper():
    ranking = judge(["cats", "dog food", "mice"], ["bird", "Cat", "food", "mice", "dog food"], 4)
    gain = 1 / math.log2(3) + 1 / math.log2(5)
    ideal = 1 + 1 / math.log2(3) + 1 / 2
    assert astuple(ranking.overall) == pytest.approx(
        (2 / 4, 2 / 3, 4 / 7, gain / ideal, 1 / 3, 2 / 3)
    )


def test_precision_is_out_of_the_limit_even_for_a_short_list():
    assert judge(["cat"], ["cat"], 10).overall.precision == 0.1


def test_a_keyphrase_is_wanted_once_and_found_once():
    ranking = judge(["cat", "Cats", "dog"], ["cats", "cat"], 2)
    assert (ranking.wanted, ranking.hits) == (2, (True, False))


@pytest.mark.parametrize(
    ("wanted", "suggested", "share"),
    [
        (["neural network"], ["deep neural networks"], 1),
        (["neural network"], ["network"], 1),
        (["art"], ["particle"], 0),
        (["neural network"], ["network protocol"], 0),
        (["neural network", "tree"], ["neural", "network"], 0.5),
        (["neural network", "network protocol"], ["network", "neural network"], 1),
    ],
)
def test_include_pairs_phrases_of_which_one_holds_the_others_words(wanted, suggested, share):
    assert judge(wanted, suggested, 10).overall.r_precision_include == share


def test_present_and_absent_keyphrases_are_scored_apart():
    ranking = judge(
        ["Amphore", "Commerce", "Gaule"],
        ["Rome", "vin", "Commerce", "Amphore"],
        2,
        abstract="L’amphore, et le vin.",
        language="fr",
    )
    assert (ranking.overall.recall, ranking.present.recall, ranking.absent.recall) == (0, 1, 0.5)


def test_a_phrase_does_not_run_from_the_title_into_the_abstract():
    assert judge(["dog food"], [], 5, title="The dog", abstract="Food matters.").present is None


def test_every_record_weighs_the_same_in_the_average():
    right, wrong = judge(["cat"], ["cat"], 1), judge(["cat", "mouse", "bird"], ["dog"], 1)
    assert average([right.overall, wrong.overall]).recall == 0.5


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_can_be_scored(language):
    assert match_key("Alpha  BETA", language) == match_key("alpha beta", language) != ""


PHRASES = st.lists(st.sampled_from(["a", "b", "c", "+"]), min_size=1, max_size=3).map(" ".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(PHRASES, min_size=1, max_size=6), st.lists(PHRASES, max_size=8), st.integers(1, 9))
def test_scores_are_shares_and_include_is_never_below_exact(wanted, suggested, limit):
    scores = judge(wanted, suggested, limit).overall
    assert all(0 <= score <= 1 for score in astuple(scores))
    assert scores.r_precision_include >= scores.r_precision


def test_the_t_test_agrees_with_scipy():
    from scipy.stats import ttest_rel

    low, high = [0.2, 0.4, 0.1, 0.5, 0.3], [0.3, 0.4, 0.4, 0.6, 0.2]
    (comparison,) = significance.compare({"low": low, "high": high})
    assert (comparison.better, comparison.worse) == ("high", "low")
    assert comparison.difference == pytest.approx(0.08)
    assert comparison.p_value == pytest.approx(ttest_rel(low, high).pvalue)
    assert not comparison.significant


@pytest.mark.parametrize(
    ("first", "second", "p"), [([1], [0], 1), ([1, 0], [1, 0], 1), ([1, 1], [0, 0], 0)]
)
def test_the_t_test_has_an_answer_without_any_variance(first, second, p):
    assert significance.p_value(first, second) == p


def test_curves_follow_the_length_of_the_list_and_the_threshold():
    judged = [
        judge(["a", "b"], ["a", "x", "b"], 3, scores=[0.85, 0.5, 0.2]),
        judge(["c"], ["y", "c"], 3, scores=[0.6, 0.3]),
    ]
    one, two, *_ = curves.precision_recall(judged)
    assert (astuple(one), astuple(two)) == ((1, 0.5, 0.25), (2, 0.5, 0.75))
    points = {point.threshold: astuple(point)[1:] for point in curves.by_threshold(judged)}
    assert points[0] == (0.6, 1, 2.5)
    assert points[0.5] == (1 / 3, 0.25, 1.5)
    assert points[0.9] == (None, 0, 0)


def test_with_the_limit_auto_each_list_is_judged_at_its_own_length():
    # With n = 2, the expected F1 goes 0.6, 0.75, 0.64: the list ends after two.
    suggestions = tuple(map(Suggestion, ["cat", "bird", "dog"], [0.9, 0.6, 0.1]))
    record = Record("r", "cat and dog", keyphrases=tuple(map(Keyphrase, ["cat", "dog", "cow"])))
    judged = Reference(record, "en").judge(Ranking(suggestions, 0.64, 2.0), "auto")
    assert astuple(judged.overall)[:3] == pytest.approx((1 / 2, 1 / 3, 2 / 5))
    assert astuple(judged.present)[:3] == pytest.approx((1, 1 / 2, 2 / 3))
    assert astuple(curves.at_own_length([judged])) == pytest.approx((1 / 2, 1 / 3, 2 / 5, 2))


def test_scores_that_are_not_probabilities_get_no_thresholds():
    assert curves.by_threshold([judge(["a"], ["a"], 1)]) == ()


def test_calibration_compares_each_tenths_promise_with_its_outcome():
    bins = curves.calibration([(1.0, True), (0.9, False), (0.25, False)])
    assert [astuple(each) for each in bins] == [(0.25, 0, 1), (0.95, 0.5, 2)]
    assert curves.calibration_error(bins) == pytest.approx((0.25 + 2 * 0.45) / 3)
