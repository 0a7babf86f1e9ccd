from math import log, sqrt

import numpy as np

from keyco import DomainModel, Record
from keyco.learning.features import ranker_input
from keyco.learning.query import Query
from keyco.learning.ranker import passes, reranking
from keyco.learning.ranker.reranking import Cooccurrence
from keyco.learning.retrieval.shortlist import Shortlist
from tests.keyco.learning.features.worked import check, untrained

RED, WINE, JAR = 1, 2, 3


def test_reranking_relates_each_top_item_to_the_others(monkeypatch):
    monkeypatch.setattr(reranking, "TOP_K", 5)
    # Three keyphrases, then three phrases. The last is not among the top five.
    stems = [[RED, WINE], [WINE], [WINE, JAR], [WINE, RED], [RED], [JAR]]
    probabilities = np.array([0.8, 0.5, 0.2, 0.4, 0.1, 0.05])
    shared = np.array([[0, 3, 1, 0], [3, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]])
    cooccurrence = Cooccurrence(
        records=np.zeros(6, int),
        keyphrases=np.array([0, 1, 2, -1, -1, -1]),
        uses=np.array([4, 9, 1, 0, 0, 0]),
        shared_records=lambda top: shared[top[:, :, None], top[:, None, :]],
        indexed=19,
        word_items=np.repeat(range(6), [len(each) for each in stems]),
        word_stems=np.concatenate(stems),
    )
    own = np.zeros((len(DomainModel("en").ranker.first.mean), 6))

    found = passes.first_pass(lambda _: probabilities, passes.RankerInput(own, cooccurrence))

    # By chance, the three pairs of keyphrases would share 4·9/20, 4·1/20 and 9·1/20 records.
    pmi_01, pmi_02, pmi_12 = log(3.5 / 2.3), log(1.5 / 0.7), log(0.5 / 0.95)
    # Best first: red wine, wine, wine red, wine jar, red
    expected = {
        "logit": [log(4), 0, log(2 / 3), log(1 / 4), log(1 / 9)],
        "probability": [0.8, 0.5, 0.4, 0.2, 0.1],
        "rank": [0, log(2), log(3), log(4), log(5)],
        "expected_keyphrases": [log(2.05 + 0.1)] * 5,
        "given_others": [sqrt(3 / 10 * 0.5 + 1 / 2 * 0.2), sqrt(3 / 5 * 0.8), 0, sqrt(0.8 / 5), 0],
        "given_best_other": [3 / 10 * 0.5, 3 / 5 * 0.8, 0, 0.8 / 5, 0],
        "others_given_it": [sqrt(3 / 5 * 0.5 + 0.2 / 5), sqrt(3 / 10 * 0.8), 0, sqrt(0.8 / 2), 0],
        "mutual_information": [
            pmi_01 * 0.5 + pmi_02 * 0.2,
            pmi_01 * 0.8 + pmi_12 * 0.2,
            0,
            pmi_02 * 0.8 + pmi_12 * 0.5,
            0,
        ],
        "max_equal": [0.4, 0, 0.8, 0, 0],
        "max_superset": [0, 0.8, 0, 0, 0.8],
        "max_subset": [0.5, 0, 0.5, 0.5, 0],
        "max_overlapping": [0.2, 0, 0.2, 0.8, 0],
        "sum_supersets": [0, 0.8 + 0.4 + 0.2, 0, 0, 0.8 + 0.4],
        "sum_subsets": [0.5 + 0.1, 0, 0.5 + 0.1, 0.5, 0],
        "sum_overlapping": [0.2, 0, 0.2, 0.8 + 0.4, 0],
    }
    check("reranking", found.top_features.T, expected)


def test_the_ranker_is_told_which_records_and_words_the_items_share():
    model = untrained(("cat", "Red wine", "Wine"), ("dog", "Wine"), ("fox", "Wine"))
    model.closed = True
    found = ranker_input(Shortlist(Query(model, Record("new", "dog")))).cooccurrence
    [shared], (wine, red, wine_again) = (
        found.shared_records(found.keyphrases[None]),
        found.word_stems,
    )
    assert (found.uses.tolist(), shared.tolist(), found.indexed) == ([3, 1], [[0, 1], [1, 0]], 3)
    assert found.word_items.tolist() == [0, 1, 1]
    assert red != wine == wine_again
