import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco import Keyphrase, Options, Record, suggest
from keyco.methods.lengths import expected_f1, own_length_list
from keyco.suggestions import Suggestion
from tests.keyco.examples import pottery

RECORD = Record("new", "Une épave livre des amphores à vin et des timbres amphoriques.")


def test_a_list_ends_where_its_expected_f1_peaks():
    ranked = list(map(Suggestion, "abcd", [0.9, 0.6, 0.3, 0.2]))
    assert [expected_f1(ranked[:k], 2) for k in range(5)] == [0, 0.6, 0.75, 0.72, 0.6667]
    assert list(own_length_list(ranked, 2)) == ranked[:2]


@settings(derandomize=True)
@given(st.lists(st.floats(0, 1), max_size=30), st.floats(0.1, 20))
def test_no_other_length_promises_more(scores, count):
    ranked = [Suggestion("", score) for score in sorted(scores, reverse=True)]
    best = max(expected_f1(ranked[:k], count) for k in range(len(ranked) + 1))
    own = list(own_length_list(ranked, count))
    assert expected_f1(own, count) == pytest.approx(best, abs=1e-4)


def test_the_expected_f1_of_an_own_length_list_is_that_lists():
    own = suggest(model := pottery(), RECORD, limit="auto")
    assert own == suggest(model, RECORD, limit=len(own.suggestions))
    assert own.expected_f1 == max(suggest(model, RECORD, limit=k).expected_f1 for k in range(20))


def test_approved_only_leaves_out_phrases_and_proposals():
    model = pottery(Keyphrase("Épave", proposed=True))
    every = suggest(model, RECORD, limit=50).suggestions
    approved = suggest(model, RECORD, limit=50, options=Options(approved_only=True)).suggestions
    assert "Épave" in [each.label for each in every]
    assert "extracted" in [each.kind for each in every]
    assert list(approved) == [each for each in every if each.keyphrase and each.label != "Épave"]
