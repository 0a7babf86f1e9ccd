from itertools import pairwise

import pytest

from keyco import DomainModel, KeycoError, Keyphrase, Record, explain, suggest
from keyco.explanations.companions import companions, similar_keyphrases
from tests.keyco.examples import MAIN_METHODS, POTTERY, demo, pottery, thesaurus_only

both = pytest.mark.parametrize("method", MAIN_METHODS)
WRECK = Record("new", "Une épave à Arles", "Elle est riche. Une amphore porte le vin.")


@pytest.fixture(scope="module")
def science():
    training, pending = demo("information-science/records.jsonl")
    return DomainModel.build(training, language="en"), pending


def reasons_for(label, record=WRECK, **options):
    found = explain(pottery(), record, **options)
    return next(each for each in found.assigned if each.suggestion.label == label)


@both
def test_a_keyphrase_in_the_text_comes_with_its_sentence_and_the_records_that_carry_it(method):
    reasons = reasons_for("Amphore", method=method)
    assert WRECK.text[slice(*reasons.sentence)] == "Une amphore porte le vin."
    assert [each.record_id for each in reasons.neighbours] == ["3", "1"]
    assert 1 > reasons.neighbours[0].similarity > reasons.neighbours[1].similarity > 0
    assert (reasons.uses, reasons.path) == (2, ("amphore", "Amphore"))


@both
def test_a_keyphrase_outside_the_text_comes_with_its_path_from_a_topic(method):
    reasons = reasons_for("Gaule", method=method)
    assert (reasons.sentence, reasons.suggestion.spans) == (None, ())
    assert reasons.path == ("amphore", "Amphore", "Gaule")


@both
def test_a_reopened_record_is_no_reason_for_itself(method):
    reasons = reasons_for("Amphore", POTTERY[2], method=method)
    assert ([each.record_id for each in reasons.neighbours], reasons.uses) == (["1"], 1)


def test_an_extracted_topic_offers_its_other_candidates():
    record = Record("new", "Les vases grecs sont rares. Le vase est dans le musée.")
    first = explain(DomainModel("fr"), record, method="topiccorank").extracted[0]
    assert (first.suggestion.label, first.alternatives) == ("vases grecs", ("vase",))


@both
def test_the_explanation_lists_what_is_suggested_and_draws_every_path(science, method):
    model, pending = science
    for record in pending:
        found = explain(model, record, method=method)
        keyphrases, phrases = (
            suggest(model, record, method=name, limit=999).suggestions
            for name in (method.replace("corank", "corank-assign"), method)
        )
        keyphrases = [each for each in keyphrases if each.kind == "assigned"]
        shown = [each.suggestion for each in found.extracted]
        assert [each.suggestion for each in found.assigned] == keyphrases[:10]
        assert shown == [each for each in phrases if each in shown and not each.keyphrase] != []

        names = [vertex.label for vertex in found.vertices]
        drawn = {frozenset([names[edge.source], names[edge.target]]) for edge in found.edges}
        assert len(names) <= 45
        for reasons in found.assigned + found.extracted:
            assert names[reasons.vertex] == reasons.suggestion.label
            assert set(map(frozenset, pairwise(reasons.path))) <= drawn
        for edge in found.edges:
            kinds = {found.vertices[end].kind for end in (edge.source, edge.target)}
            assert edge.outer == (len(kinds) == 2)


def test_the_expected_f1_is_higher_for_a_text_of_the_domain_than_for_a_stranger(science):
    model, pending = science
    stranger = Record("new", "Glaciers", "The ice melts in summer, and the valley floods.")
    expected = [suggest(model, record).expected_f1 for record in pending]
    assert 0 < suggest(model, stranger).expected_f1 < sum(expected) / len(expected) < 1
    assert explain(model, pending[0]).expected_f1 == expected[0]
    assert suggest(model, Record("empty")).expected_f1 == 0
    assert suggest(model, stranger, method="topiccorank").expected_f1 is None


def test_a_method_without_reasons_is_refused():
    with pytest.raises(KeycoError, match="only learned and topiccorank"):
        explain(pottery(), WRECK, method="tfidf")


def goes_with(model, *handles, **options):
    return {each.label: each.score for each in companions(model, handles, limit=9, **options)}


def test_companions_are_the_keyphrases_that_share_records_with_the_chosen_ones():
    """Of Amphore's 2 records, Commerce is on 2 and the others on 1: shares of 2 + 1."""
    expected = {"Commerce": 2 / 3, "Gaule": 1 / 3, "Vin": 1 / 3}
    assert goes_with(pottery(), "amphore") == pytest.approx(expected)
    assert set(goes_with(pottery(), "amphore", "commerce", "unknown")) == {"Gaule", "Vin"}
    assert goes_with(pottery()) == goes_with(DomainModel("fr"), "amphore") == {}


def test_companions_omit_what_is_excluded_or_comes_from_the_reopened_record():
    model = pottery(Keyphrase("Gaule", excluded=True))
    assert set(goes_with(model, "amphore", leave_out="3")) == {"Commerce"}


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("les âges du fer", ["Âge du Fer"]), ("TOMBES", ["Sépulture"]), ("fer forgé", []), ("", [])],
)
def test_similar_keyphrases_have_all_of_a_phrases_stems(phrase, expected):
    model = thesaurus_only("Âge du Fer", "Fer", Keyphrase("Sépulture", synonyms=("tombe",)))
    assert [each.label for each in similar_keyphrases(model, phrase, limit=5)] == expected
