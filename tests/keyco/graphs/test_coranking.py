import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco import DomainModel, Lambdas, suggest
from keyco.graphs.coranking import corank
from keyco.graphs.edges import Edges
from keyco.graphs.topics import cluster
from keyco.graphs.unified import unify
from tests.keyco.examples import demo, labels, pottery, suggestions
from tests.keyco.graphs import oracle


def graph(topic_weights, keyphrase_weights, links):
    topics, keyphrases = (np.array(each, float) for each in (topic_weights, keyphrase_weights))
    ends = tuple(np.array(links, np.intp).reshape(-1, 2).T)
    return unify(
        len(topics), Edges.of_matrix(topics), len(keyphrases), Edges.of_matrix(keyphrases), ends
    )


def test_one_step_agrees_with_an_example_worked_on_paper():
    """Topics a, b share a sentence. Keyphrase x shares 3 records with y, and 1 with z.

    The outer edges are a–x, b–x and b–y. From scores of 1:

        a = 0.9 · (1/2)     + 0.1 · 1       = 0.55
        b = 0.9 · (1/2 + 1) + 0.1 · 1       = 1.45
        x = 0.5 · (1 + 1/2) + 0.5 · (1 + 1) = 1.75
        y = 0.5 · (1/2)     + 0.5 · (3/4)   = 0.625
        z =                   0.5 · (1/4)   = 0.125, and their sum is 4.5
    """
    keyphrases = [[0, 3, 1], [3, 0, 0], [1, 0, 0]]
    example = graph([[0, 1], [1, 0]], keyphrases, [(0, 0), (1, 0), (1, 1), (1, 1)])
    expected = [(1 + score / 4.5) / 2 for score in (0.55, 1.45, 1.75, 0.625, 0.125)]
    assert corank(example, Lambdas(), steps=1) == pytest.approx(expected)


def test_two_linked_vertices_come_to_rest_instead_of_swapping_their_scores():
    """At rest, c·t = 0.9·k and c·k = 0.5·t, so t / k = √1.8."""
    topic, keyphrase = corank(graph([[0]], [[0]], [(0, 0)]), Lambdas())
    assert (topic / keyphrase, topic + keyphrase) == pytest.approx((1.8**0.5, 1))


@pytest.mark.parametrize(
    ("sets", "expected"),
    [
        (["ab", "acd"], [0, 0]),  # 1/4 is enough
        (["ab", "acde"], [0, 1]),  # 1/5 is not
        (["ab", "b", "bc"], [0, 0, 0]),  # the third averages (1/3 + 1/2) / 2
        (["abc", "ab", "cd"], [0, 0, 2]),  # the third averages (1/4 + 0) / 2
        ([], []),
    ],
)
def test_candidates_merge_while_their_mean_similarity_is_a_quarter(sets, expected):
    assert cluster([frozenset(map(ord, letters)) for letters in sets]) == expected


@settings(max_examples=40)
@given(st.lists(st.frozensets(st.integers(0, 7), min_size=1, max_size=4), unique=True, max_size=9))
def test_clustering_agrees_with_the_oracle(sets):
    leaders = {each: sets.index(group[0]) for group in oracle.clusters(sets) for each in group}
    assert cluster(sets) == [leaders[each] for each in sets]


@pytest.mark.parametrize(("number", "lambdas"), [(0, (0.1, 0.5)), (3, (0.1, 0.5)), (7, (0.6, 0.2))])
def test_every_score_agrees_with_the_oracle(number, lambdas):
    training, pending = demo("linguistique/records")
    model = DomainModel.build(training, language="fr")
    model.lambdas = Lambdas(*lambdas)

    found = {
        (each.kind, each.label): each.score
        for method in ("topiccorank-extract", "topiccorank-assign")
        for each in suggest(model, pending[number], method=method, limit=999).suggestions
    }

    assert len(found) > 50
    assert found == pytest.approx(oracle.topiccorank(training, pending[number], *lambdas))


def test_a_keyphrase_is_eligible_only_if_a_path_links_it_to_a_topic():
    assert labels(pottery(), "Une sépulture", "topiccorank-assign") == ["Sépulture", "Âge du Fer"]


def test_a_phrase_that_wins_both_ways_comes_once_as_assigned():
    found = suggestions(pottery(), "Les sépultures du village", "topiccorank")
    assert sorted((each.label, each.kind) for each in found) == [
        ("Sépulture", "assigned"),
        ("village", "extracted"),
        ("Âge du Fer", "assigned"),
    ]


def test_a_topic_is_shown_as_its_first_candidate():
    text = "Les vases grecs sont rares. Le vase est dans le musée."
    assert labels(DomainModel("fr"), text, "topiccorank-extract")[0] == "vases grecs"


def test_with_nothing_to_go_on_topics_keep_the_texts_order():
    text = "Le village. Une monnaie. La route."
    assert labels(DomainModel("fr"), text, "topiccorank") == ["village", "monnaie", "route"]
