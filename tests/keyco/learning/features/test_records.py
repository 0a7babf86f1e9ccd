from math import log, sqrt

import numpy as np
import pytest

from keyco import Keyphrase, Record
from keyco.learning.features import feature_names
from tests.keyco.learning.features.worked import check, features, untrained

TEXT = Record("new", "cat dog fox owl")


def test_neighbours_vote_with_their_squared_cosines():
    model = untrained(
        ("cat dog fox elk", "Pets", "Zoos"),  # cosine 3/4, whose square is 81/144
        ("cat", "Pets"),  # 1/2, 36/144
        *[("owl ant bee fly", "Birds")] * 8,  # 1/4, 9/144 each
        ("dog cow hen pig ram ewe goat mule horse", "Farms"),  # 1/6, 4/144: the eleventh nearest
        ("yak", "Pets"),  # no neighbour
    )
    # In 144ths, the squares add up to 193, and those of the ten closest to 189.
    expected = {
        "vote_share": [sqrt(117 / 193), sqrt(81 / 193), sqrt(72 / 193), sqrt(4 / 193)],
        "relative_votes": [1, 81 / 117, 72 / 117, 4 / 117],
        "vote_share_of_closest": [sqrt(117 / 189), sqrt(81 / 189), sqrt(72 / 189), 0],
        "best_voter_cosine": [sqrt(3 / 4), sqrt(3 / 4), sqrt(1 / 4), sqrt(1 / 6)],
        "voters": [log(3), log(2), log(9), log(2)],
        "voters_per_use": [2 / 4, 1 / 2, 8 / 9, 1 / 2],
        "nearest_cosine": [sqrt(3 / 4)] * 4,
    }
    check("neighbours", features(model, TEXT, ["Pets", "Zoos", "Birds", "Farms"]), expected)


def test_neighbours_vote_again_by_their_titles_alone():
    model = untrained(("cat dog fox owl", "Pets"), ("cat, cat", "Pets", "Zoos"))
    model.add([Record("series", "yak", "cat dog fox owl", keyphrases=(Keyphrase("Farms"),))])
    # The titles' cosines are 1, 1/2 and 0, whose fourth powers add up to 17/16.
    expected = {
        "best_cosine": [1, 1 / 2, 0],
        "vote_share": [sqrt(17 / 16 / (17 / 16 + 0.1)), sqrt(1 / 16 / (17 / 16 + 0.1)), 0],
        "nearest_cosine": [1, 1, 1],
    }
    check("title_votes", features(model, TEXT, ["Pets", "Zoos", "Farms"]), expected)


def test_regression_discounts_a_record_that_repeats_a_nearer_one():
    model = untrained(("cat dog ant bee", "Pets", "Zoos"), ("cat ant bee fly", "Zoos", "Insects"))
    # Their cosines are 1/2 and 1/4 to the text, and 3/4 to each other. With a ridge of 0.4:
    # 1.4·a + 0.75·b = 0.5 and 0.75·a + 1.4·b = 0.25.
    a, b = 0.5125 / 1.3975, -0.025 / 1.3975
    expected = {"prediction": [a, a + b, b], "signed_root": [sqrt(a), sqrt(a + b), -sqrt(-b)]}
    check("regression", features(model, TEXT, ["Pets", "Zoos", "Insects"]), expected)


def test_centroids_compare_the_text_with_all_of_a_keyphrases_records():
    model = untrained(("cat dog ant bee", "Pets"), ("cat ant bee fly", "Pets"), ("cat", "Zoos"))
    # Pets: text · centroid = 1/2 + 1/4, and |centroid|² = 1 + 1 + 2·3/4. Zoos: 1/2, and 1.
    pets, zoos = 0.75 / sqrt(3.5 + 0.5), 0.5 / sqrt(1 + 0.5)
    # Three records have `cat` and one has `dog`. Each word is a quarter of the text's squared
    # length, so the associations are (2/5 + 1/3) / 4 = 11/60 and (1/5) / 4 = 3/60.
    # A word's stem and prefix weigh 1 and 0.8 before scaling, and together after it:
    word = 1.8 / sqrt(4 * 1.64)
    expected = {
        "mean_record_cosine": [sqrt(0.75 / 3), sqrt(0.5 / 2)],
        "cosine": [sqrt(pets), sqrt(zoos)],
        "relative_cosine": [pets / zoos, 1],
        "cosine_rank": [1 / sqrt(2), 1],
        "cohesion": [sqrt(1.5 / 3), 0],
        "association": [sqrt(11 / 60), sqrt(3 / 60)],
        "relative_association": [1, 3 / 11],
        "best_ngram_association": [2 / 5, 1 / 5],
        "mutual_association": [sqrt(word * (2 / 5 * 2 / 4 + 1 / 3 * 1 / 4)), sqrt(word / 5 / 3)],
    }
    check("centroids", features(model, TEXT, ["Pets", "Zoos"]), expected)


@pytest.mark.parametrize(("records", "voters"), [(25_000, 48), (37_500, 56), (10**6, 64)])
def test_more_neighbours_vote_in_a_domain_that_was_trained_on_more_records(records, voters):
    model = untrained(*[("cat", "Pets")] * 100)
    model.idf_table.records = np.array(records)
    [row] = features(model, TEXT, ["Pets"])
    assert row[feature_names().index("neighbours.voters")] == pytest.approx(log(1 + voters))
