import pytest

from keyco.matching import LabelMatch, commonest, match_label
from keyco.succession import last_successors

STONE, NAME = LabelMatch("stone", "pierre"), LabelMatch("name", "Pierre")
OLD, FORMER = LabelMatch("old", "pierre", deprecated=True), LabelMatch("was", "pierre", former=True)


@pytest.mark.parametrize(
    ("spelling", "matches", "key"),
    [
        ("PIERRE", [STONE, OLD, FORMER], "stone"),
        ("PIERRE", [OLD, FORMER], "old"),
        ("Pierre", [STONE, NAME], "name"),
        ("PIERRE", [STONE, NAME], ""),
        ("PIERRE", [STONE, NAME, FORMER], "was"),
        ("pierre", [], ""),
    ],
)
def test_a_label_stands_for_one_keyphrase_or_for_none(spelling, matches, key):
    assert match_label(spelling, matches) == key


def test_the_commonest_spelling_wins_and_a_tie_avoids_capitals():
    assert commonest({"VERBE": 2, "verbe": 1}) == "VERBE"
    assert commonest({"VERBE": 1, "verbe": 1, "Verbe": 1}) == "Verbe"


def test_successors_are_followed_to_the_end_however_far():
    assert set(last_successors({n: n + 1 for n in range(50)}).values()) == {50}


def test_what_leads_into_a_circle_has_no_last_successor():
    assert last_successors({"a": "b", "b": "c", "c": "b", "x": "y", "w": "a"}) == {"x": "y"}
