from math import log, sqrt

from keyco import Record
from tests.keyco.learning.features.worked import check, features, untrained


def rate(successes, trials):
    return log(min(1, (successes + 0.3) / (trials + 2)) / 0.15)


def even_rate(successes, trials):
    return log((successes + 1) / (trials + 2) / 0.5)


def test_keyphraseness_counts_how_often_what_a_text_holds_is_chosen():
    model = untrained(
        ("red wine", "Red wine", "Trade"),
        ("red wine", "Trade"),
        ("red clay", "Red wine", "Red"),
        ("wine jar", "Wine jar", "Wine"),
        ("red", "Trade"),
        vocabulary=["Clay"],
    )
    labels = ["Red wine", "Wine", "Trade", "Clay", "red clay"]
    # Records    in the text  and in a keyphrase  as its first word  last  only
    # red        4            2                   2                  1     1
    # wine       3            2                   1                  2     1
    # clay       1            0                   0                  0     0
    # red wine   2            1
    # red clay   1            0
    red, wine, clay = rate(2, 4), rate(2, 3), rate(0, 1)
    expected = {
        "is_keyphrase": [1, 1, 1, 1, 0],
        "is_used": [1, 1, 1, 0, 0],
        "uses": [log(3), log(2), log(4), 0, 0],
        "share_of_records": [sqrt(2 / 10), sqrt(1 / 10), sqrt(3 / 10), 0, 0],
        "texts": [log(3), log(4), 0, log(2), log(2)],
        "present_uses": [log(2), log(2), 0, 0, 0],
        "present_rate": [rate(1, 2), rate(1, 3), 0, rate(0, 1), rate(0, 1)],
        "uses_per_text": [rate(2, 2), rate(1, 3), rate(3, 0), rate(0, 1), rate(0, 1)],
        "absent_share": [1.5 / 3, 0.5 / 2, 3.5 / 4, 0.5, 0.5],
        "absent_rate": [log(1.2 / 13), log(0.2 / 12), log(3.2 / 15), log(0.2 / 14), log(0.2 / 14)],
        "mean_word_rate": [(red + wine) / 2, wine, 0, clay, (red + clay) / 2],
        "first_word_rate": [red, wine, 0, clay, red],
        "last_word_rate": [wine, wine, 0, clay, clay],
        "first_word_as_first": [even_rate(2, 2), even_rate(1, 2), 0, 0, even_rate(2, 2)],
        "last_word_as_last": [even_rate(2, 2), even_rate(2, 2), 0, 0, 0],
        "mean_word_as_only": [rate(1, 2), rate(1, 2), 0, 0, rate(1, 2) / 2],
        "mean_word_chosen": [log(3), log(3), 0, 0, log(3) / 2],
        "max_word_rate": [wine, wine, 0, 0, red],
        "max_negated_word_rate": [0, 0, 0, -clay, -clay],
        "mean_bigram_rate": [rate(1, 2), 0, 0, 0, rate(0, 1)],
        # The 5 records carry 8 keyphrases. Their texts hold 4 of them, and 3 are used once.
        "domain_records": [log(6)] * 5,
        "domain_keyphrases_per_record": [log((8 + 24) / (5 + 3))] * 5,
        "domain_present_share": [(4 + 10) / (8 + 20)] * 5,
        "domain_novelty": [(3 + 10) / (8 + 10)] * 5,
    }
    check(
        "keyphraseness", features(model, Record("new", "Red wine and red clay"), labels), expected
    )
