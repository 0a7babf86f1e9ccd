"""What `learned` and `topiccorank` must both get right, whatever their scores."""

from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from keyco import METHODS, DomainModel, KeycoError, Keyphrase, Record, explain, suggest
from tests.keyco.examples import (
    MAIN_METHODS,
    POTTERY,
    demo,
    indexed,
    labels,
    marked,
    pottery,
    suggestions,
    thesaurus_only,
)

both = pytest.mark.parametrize("method", MAIN_METHODS)
WINE = "Le commerce du vin en amphore"


@both
@pytest.mark.parametrize("text", ["Et donc, pourquoi pas ?", "", " \n", "…", "\0"])
def test_a_text_without_candidates_gets_an_empty_list(method, text):
    found = explain(pottery(), Record("new", text), method=method)
    assert (labels(pottery(), text, method), found.assigned, found.extracted) == ([], (), ())


def test_a_text_without_candidates_gets_the_keyphrases_of_a_record_just_like_it():
    model = pottery()
    model.add([Record("asking", "Et donc, pourquoi pas ?", keyphrases=(Keyphrase("Doute"),))])
    assert labels(model, "Et donc, pourquoi pas ?")[0] == "Doute"


@both
@pytest.mark.parametrize("size", [0, 1, 4])
def test_a_single_candidate_comes_first(method, size):
    model = DomainModel.build(POTTERY[:size], language="fr")
    assert labels(model, "Céramique.", method)[0] == "Céramique"


@both
@pytest.mark.parametrize("size", [0, 1])
def test_a_domain_with_next_to_no_training_still_extracts(method, size):
    model = DomainModel.build(POTTERY[:size], language="fr")
    text = "Les timbres amphoriques d'une épave romaine"
    assert {"timbres amphoriques", "épave romaine"} <= set(labels(model, text, method, "extracted"))


@both
@pytest.mark.parametrize("apostrophe", ["'", "’", "ʼ"])
def test_an_elided_word_matches_its_keyphrase(method, apostrophe):
    text = "L'amphore d'aujourd'hui".replace("'", apostrophe)
    assert marked(pottery(), text, method) == {"Amphore": ["amphore"]}
    assert not {"hui", "aujourd"} & set(labels(pottery(), text, method))


@both
def test_spellings_of_a_label_are_one_keyphrase_shown_as_most_records_spell_it(method):
    spellings = ["VERBE", "verbe ", "Verbe", "Verbe"]
    records = [indexed(str(at), "Le verbe", label) for at, label in enumerate(spellings)]
    found = explain(DomainModel.build(records, language="fr"), Record("", "verbes"), method=method)
    assert [(each.suggestion.label, each.uses) for each in found.assigned] == [("Verbe", 4)]


@both
@pytest.mark.parametrize("label", ["fer (métal", "C++", "<b>x</b>", "*", "(", "de la", "\\1 [a-"])
def test_a_label_with_odd_signs_is_an_ordinary_one(method, label):
    model = DomainModel.build([indexed("1", f"Le four et {label}", label, "Four")], language="fr")
    found = explain(model, Record("new", f"Un four, et {label} aussi"), method=method)
    assert {each.suggestion.label for each in found.assigned} == {label, "Four"}
    assert label in {vertex.label for vertex in found.vertices}


@both
def test_signs_tell_labels_apart(method):
    model = thesaurus_only("C", "C++", "C#", language="en")
    assert marked(model, "A compiler for C++", method) == {"C++": ["C++"]}


@both
def test_a_synonym_in_the_text_yields_the_preferred_label_and_no_double(method):
    model = thesaurus_only(Keyphrase("Sépulture", "urn:s", synonyms=("tombe",)), "Monnaie")
    text = "Les tombes du village. Une tombe est vide."
    assert marked(model, text, method) == {"Sépulture": ["tombes", "tombe"]}
    assert not {"tombe", "tombes"} & set(labels(model, text, method))


@both
@pytest.mark.parametrize(
    ("language", "label", "text", "inflected"),
    [
        ("fr", "Réseau social", "Les réseaux sociaux en France", "réseaux sociaux"),
        ("fr", "Vitrail", "Les vitraux de la nef", "vitraux"),
        ("en", "Digital library", "Users of digital libraries", "digital libraries"),
        ("en", "Analysis", "The analyses of the soil", "analyses"),
        ("de", "Haus", "Die Häuser der Stadt", "Häuser"),
    ],
)
def test_an_inflection_of_a_keyphrase_is_that_keyphrase(method, language, label, text, inflected):
    found = labels(thesaurus_only(label, language=language), text, method)
    assert (label in found, inflected in found) == (True, False)


@pytest.mark.parametrize(
    ("language", "label", "text"),
    [
        ("fr", "Son", "La vitesse du son"),
        ("de", "Waren", "Der Handel mit Waren"),
        ("en", "IT", "The cost of IT"),
    ],
)
def test_a_label_that_spells_a_stop_word_is_found_where_that_is_a_noun(language, label, text):
    assert list(marked(thesaurus_only(label, language=language), text)) == [label]


@both
@pytest.mark.parametrize(
    ("language", "label", "text"),
    [("fr", "Son", "Le potier et son four"), ("de", "Waren", "Die Preise waren hoch")],
)
def test_such_a_label_is_not_found_in_the_stop_word(method, language, label, text):
    assert marked(thesaurus_only(label, language=language), text, method) == {}


@both
def test_a_phrase_is_extracted_once_however_it_is_inflected(method):
    text = "Les vases grecs du musée. Un vase grec est rare. VASES GRECS."
    found = [label.lower() for label in labels(DomainModel("fr"), text, method)]
    assert found.count("vases grecs") + found.count("vase grec") == 1


@both
@pytest.mark.parametrize(
    ("language", "one", "other", "text"),
    [
        ("fr", "français", "France", "Le français en France"),
        ("fr", "côte", "côté", "La côte et le côté"),
        ("de", "Schule", "Schüler", "Die Schüler in der Schule"),
    ],
)
def test_keyphrases_with_equal_stems_stay_apart(method, language, one, other, text):
    found = labels(thesaurus_only(one, other, language=language), text, method, "assigned")
    assert sorted(found) == sorted([one, other])


@pytest.mark.parametrize("word", ["Schule", "Schüler"])
def test_of_keyphrases_with_equal_stems_the_one_that_is_written_comes_first(word):
    model = thesaurus_only("Schule", "Schüler", language="de")
    assert labels(model, f"{word} im Wandel", kind="assigned")[0] == word


@both
@pytest.mark.parametrize(
    "title", ["LA CÉRAMIQUE DANS L'ANTIQUITÉ", "LA CERAMIQUE DANS L'ANTIQUITE"]
)
def test_a_title_in_capitals_matches_with_or_without_its_accents(method, title):
    model = thesaurus_only("Céramique", "Antiquité", "Monnaie")
    assert set(marked(model, title, method)) == {"Céramique", "Antiquité"}


@both
@pytest.mark.parametrize("state", [{"excluded": True}, {"deprecated": True}])
def test_a_barred_keyphrase_is_neither_assigned_nor_extracted(method, state):
    found = [label.lower() for label in labels(pottery(Keyphrase("Vin", **state)), WINE, method)]
    assert ("amphore" in found, "vin" in found) == (True, False)


@both
def test_a_deprecated_keyphrase_counts_as_its_successor(method):
    model = pottery(Keyphrase("Vin", deprecated=True, successor="boisson"), Keyphrase("Boisson"))
    found = explain(model, Record("new", WINE), method=method)
    uses = {each.suggestion.label: each.uses for each in found.assigned}
    assert (uses["Boisson"], "Vin" in uses) == (1, False)
    assert marked(model, WINE, method)["Boisson"] == ["vin"]


@both
def test_a_closed_domain_suggests_approved_keyphrases_only(method):
    model, text = pottery(Keyphrase("Vin", proposed=True)), f"{WINE} à Marseille"
    assert {"Vin", "Marseille"} <= set(labels(model, text, method))

    model.closed = True

    found = explain(model, Record("new", text), method=method)
    approved = {each.label for record in POTTERY for each in record.keyphrases} - {"Vin"}
    assert not found.extracted
    for listed in labels(model, text, method), [each.suggestion.label for each in found.assigned]:
        assert {"Amphore"} <= set(listed) <= approved


@both
def test_a_language_without_a_tagger_gets_assigned_suggestions_only(method):
    records = [indexed("1", "Rautakauden haudat", "hauta", "rautakausi")]
    found = suggestions(DomainModel.build(records, language="fi"), "Hauta ja miekka", method)
    assert {(each.label, each.kind) for each in found} == {
        ("hauta", "assigned"),
        ("rautakausi", "assigned"),
    }


@both
def test_a_records_own_keyphrases_are_never_read(method):
    model, record = pottery(), indexed("new", WINE, "Four", "Inédit")
    bare = replace(record, keyphrases=())
    assert suggest(model, record, method=method) == suggest(model, bare, method=method)


@both
def test_the_limit_and_the_threshold_cut_the_same_list(method):
    whole = suggestions(pottery(), WINE, method)
    scores = [each.score for each in whole]
    assert scores == sorted(scores, reverse=True)
    assert suggestions(pottery(), WINE, method, limit=2) == whole[:2]
    kept = suggestions(pottery(), WINE, method, threshold=scores[2])
    assert kept == tuple(each for each in whole if each.score >= scores[2])


@both
def test_a_record_of_a_hundred_thousand_characters_is_annotated(method):
    training, _ = demo("linguistique/records")
    text = (" ".join(record.text for record in training) * 9)[:100_000]
    found = explain(DomainModel.build(training, language="fr"), Record("", "", text), method=method)
    assert (len(text), len(found.assigned), len(found.extracted)) == (100_000, 10, 5)


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(KeycoError, match=", ".join(list(METHODS)[:2])):
        labels(pottery(), WINE, "best")


ODD = "\0\n\u00ad\u0301\u200d\u202e\ud800\ufeff'’ʼ-/&_.(İßﬁ½²ͅำ𝔸中"
PIECES = st.sampled_from([*ODD, " ", " ", "l'", "-d'", "vin", "Amphore", "de", "C++", "1,5"])
TEXTS = st.lists(PIECES | st.characters(), max_size=12).map("".join)


@settings(max_examples=120)
@given(TEXTS, TEXTS, TEXTS, st.sampled_from(["fr", "en", "de", "fi", "ar", "el"]))
@example("vin-l'", "\u00ad", "vin/d'", "fr")
def test_any_text_and_any_label_get_scores_and_spans_that_make_sense(title, text, label, language):
    training = [*POTTERY[:2], indexed(title, text + title, label, "Vin")]
    model, record = DomainModel.build(training, language=language), Record("new", title, text)
    for method in MAIN_METHODS:
        found = explain(model, record, method=method)
        for reasons in found.assigned + found.extracted:
            each = reasons.suggestion
            assert each.label.strip()
            assert 0 <= each.score <= 1
            assert all(0 <= start < end <= len(record.text) for start, end in each.spans)
        assert all(0 <= vertex.score <= 1 for vertex in found.vertices)
