import math
from collections import Counter
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco import DomainModel, KeycoError, Keyphrase, Options, Record, read_records, suggest
from keyco.graphs.edges import Edges
from keyco.graphs.pagerank import pagerank
from keyco.learning.query import Query

STATISTICAL = ["tfidf", "frequency", "transition-point", "mutual-information", "random"]
BASELINES = ["topicrank", "textrank", "kea++", *STATISTICAL]
DEMO = Path(__file__).parents[3] / "fixtures/information-science/records.jsonl"
RECORDS = list(read_records(DEMO))


@pytest.fixture(scope="module")
def model():
    return DomainModel.build(RECORDS, language="en")


def indexed(identifier, text, *labels):
    return Record(identifier, text, keyphrases=tuple(map(Keyphrase, labels)))


def ranked(text, method, model=None, **options):
    model = DomainModel("en") if model is None else model
    found = suggest(model, Record("new", text), method=method, limit=99, options=Options(**options))
    return {each.label: each.score for each in found.suggestions}


@pytest.mark.parametrize("method", BASELINES)
class TestEveryBaseline:
    def test_it_ranks_distinct_phrases_of_the_text_best_first(self, model, method):
        record = RECORDS[62]
        found = suggest(model, record, method=method, limit=99).suggestions
        scores = [each.score for each in found]
        assert len({each.label.lower() for each in found}) == len(found) >= 5
        assert scores == sorted(scores, reverse=True)
        for each in found:
            written = record.text[slice(*each.spans[0])]
            assert each.keyphrase or written == each.label

    @pytest.mark.parametrize("text", ["", " \n", "And so, why not?", "…", "\0"])
    def test_a_text_without_candidates_gets_nothing(self, model, method, text):
        assert ranked(text, method, model) == {}

    def test_a_single_word_is_found(self, model, method):
        assert list(ranked("Metadata.", method, model)) == ["Metadata"]

    def test_a_language_without_a_tagger_is_no_error(self, method):
        model = DomainModel.build([indexed("1", "La cerámica", "cerámica")], language="es")
        assert set(ranked("Una cerámica romana", method, model)) <= {"cerámica"}

    def test_an_indexed_record_ranks_as_if_it_had_never_been_indexed(self, model, method):
        own, *others = RECORDS[8:] + RECORDS[:8]
        without = DomainModel.build(others[::-1], language="en")
        assert suggest(model, own, method=method) == suggest(without, own, method=method)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.floats(0.1, 9)), max_size=15))
def test_the_walk_agrees_with_networkx_on_any_graph(triples):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(7))
    graph.add_weighted_edges_from(triples)
    sources, targets, weights = np.array(triples).reshape(-1, 3).T
    scores = pagerank(Edges(sources.astype(int), targets.astype(int), weights), 7)
    assert dict(enumerate(scores)) == pytest.approx(nx.pagerank(graph, tol=1e-12, max_iter=999))


def test_topicrank_is_pagerank_on_reciprocal_distances(model):
    record = RECORDS[62]
    query = Query(model, record)
    positions = query.analysis.term_tokens[query.topics.candidates.starts]
    weights = Counter()
    for (a, p), (b, q) in combinations(zip(query.topics.of_candidate, positions, strict=True), 2):
        if a != b:
            weights[min(a, b), max(a, b)] += 1 / abs(p - q)
    graph = nx.Graph((a, b, {"weight": weight}) for (a, b), weight in weights.items())
    expected = sorted(nx.pagerank(graph, tol=1e-12).values(), reverse=True)
    found = suggest(model, record, method="topicrank", limit=99).suggestions
    assert [each.score for each in found] == pytest.approx(expected)


def test_textrank_joins_the_best_third_of_the_words_into_phrases():
    text = "The digital library, the digital archive, the public library, the music of the city."
    graph = nx.Graph([("digital", "library"), ("digital", "archive"), ("public", "library")])
    graph.add_nodes_from(["music", "city"])
    walk = nx.pagerank(graph, tol=1e-12, max_iter=999)
    assert ranked(text, "textrank") == pytest.approx(
        {
            "digital library": walk["digital"] + walk["library"],
            "digital": walk["digital"],
            "library": walk["library"],
        }
    )


# library 3, digital 2, and three words once, so the transition point is 2.
TEXT = "The music of the digital library, a public library and a digital library in the city."


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("frequency", {"digital library": 2.5, "public library": 2, "music": 1, "city": 1}),
        (
            "transition-point",
            {"digital library": 1 / 1.5, "music": 0.5, "public library": 0.5, "city": 0.5},
        ),
        (
            "mutual-information",
            {
                "digital library": math.log2(8 * 2 / (2 * 3)),
                "public library": math.log2(8 * 1 / (1 * 3)),
                "music": 0,
                "city": 0,
            },
        ),
    ],
)
def test_a_statistical_ranking_agrees_with_an_example_worked_on_paper(method, expected):
    found = ranked(TEXT, method)
    assert found == pytest.approx(expected)
    assert list(found) == list(expected)


def test_tfidf_discounts_the_words_that_the_domain_is_full_of():
    records = [indexed(str(n), f"A library {n}", "x") for n in range(6)]
    found = ranked(TEXT, "tfidf", DomainModel.build(records, language="en"))
    assert found["public library"] == pytest.approx((math.log(8 / 1) + 3 * math.log(8 / 7)) / 2)
    assert list(found) == ["digital library", "music", "city", "public library"]


@pytest.mark.parametrize("method", STATISTICAL)
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_words": 2}, {"digital library", "public library"}),
        ({"select": "frequency"}, {"digital library", "library"}),
        ({"select": "frequency", "cutoff": 3}, {"library"}),
        ({"select": "tfidf"}, {"digital library", "library", "music"}),
        ({"select": "transition-point", "cutoff": 0.4}, {"digital"}),
        ({"select": "frequency", "cutoff": 9}, set()),
    ],
)
def test_options_decide_the_candidates_whatever_the_ranking(method, options, expected):
    assert set(ranked(TEXT, method, **options)) == expected


def test_a_candidate_has_four_words_at_most():
    found = ranked("A national digital music library policy committee.", "frequency")
    assert list(found) == ["national digital music library", "policy committee"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"min_words": 0}, "1 to 4 words"),
        ({"select": "best"}, "choose from tfidf"),
        ({"cutoff": 1}, "needs a selection"),
        ({"select": "tfidf", "cutoff": 2}, "from 0 to 1"),
        ({"select": "frequency", "cutoff": math.nan}, "from 0"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, cause):
    with pytest.raises(KeycoError, match=cause):
        Options(**options)


def test_kea_matches_labels_and_synonyms_whatever_the_stop_words_and_the_order():
    vocabulary = [
        Keyphrase("Information retrieval"),
        Keyphrase("Library catalogues", synonyms=("OPAC",)),
        Keyphrase("Music history"),
        Keyphrase("Libraries", excluded=True),
    ]
    model = DomainModel.build(language="en", vocabulary=vocabulary)
    text = "The retrieval of information in a library OPAC. Music, history."
    assert set(ranked(text, "kea++", model)) == {"Information retrieval", "Library catalogues"}


@pytest.mark.parametrize(("chosen", "best"), [(0, "cat"), (1, "dog")])
def test_kea_learns_where_the_chosen_keyphrases_stand_and_follows_the_model(chosen, best):
    pairs = [(f"alpha{n}", f"omega{n}") for n in range(10)]
    vocabulary = map(Keyphrase, ["cat", "dog", *(word for pair in pairs for word in pair)])
    model = DomainModel.build(language="en", vocabulary=vocabulary)
    assert len(set(ranked("cat, then dog", "kea++", model).values())) == 1
    model.add(indexed(pair[0], ", then ".join(pair), pair[chosen]) for pair in pairs)
    found = ranked("cat, then dog", "kea++", model)
    assert found[best] > 0.8 > 0.2 > min(found.values())


def test_kea_learns_that_linked_candidates_are_chosen():
    vocabulary, records = [], []
    for n in range(11):
        words = [f"lone{n}", f"parent{n}", f"child{n}"]
        vocabulary += [*map(Keyphrase, words[:2]), Keyphrase(words[2], broader=(words[1],))]
        records.append(indexed(str(n), ", ".join(words[n % 3 :] + words[: n % 3]), *words[1:]))
    model = DomainModel.build(records[1:], language="en", vocabulary=vocabulary)
    found = ranked(records[0].title, "kea++", model)
    assert found["lone0"] < 0.5 < min(found["parent0"], found["child0"])
