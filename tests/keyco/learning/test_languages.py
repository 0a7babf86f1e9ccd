"""Records in other languages than their domain's."""

import io
from dataclasses import replace

import pytest

from keyco import METHODS, DomainModel, Keyphrase, Record, explain, suggest
from keyco.keyphrases import Translation
from keyco.learning.storage import load, save
from tests.keyco.examples import MAIN_METHODS, answers, indexed, labels, marked, pottery

OVEN = Keyphrase("Four", translations=(Translation("en", "Kiln"), Translation("pl", "Piec")))
GRAVE = Keyphrase(
    "Sépulture", translations=(Translation("en", "Burial"), Translation("en", "Grave", False))
)
TENE = Keyphrase("La Tène", translations=(Translation("en", "Second Iron Age"),))
VOCABULARY = OVEN, GRAVE, TENE, Keyphrase("Oppidum")
ENGLISH = "While digging at the oppidum, they found four graves of the La Tène period."


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_text_is_matched_in_its_language_and_labelled_in_the_domains(method):
    found = marked(pottery(*VOCABULARY), "The kilns and the graves of the oppidum", method)
    assert found == {"Four": ["kilns"], "Sépulture": ["graves"], "Oppidum": ["oppidum"]}


def test_a_translated_keyphrase_keeps_its_names_but_not_its_false_friends():
    assert marked(pottery(*VOCABULARY), ENGLISH).keys() == {"Oppidum", "Sépulture", "La Tène"}
    assert not marked(pottery(*VOCABULARY), "La situation de la ville est devenue très grave.")


@pytest.mark.parametrize("method", METHODS)
def test_no_method_suggests_the_function_words_of_another_language(method):
    found = " ".join(labels(pottery(*VOCABULARY), ENGLISH, method)).lower().split()
    assert found
    assert not {"while", "they"} & set(found)


def test_a_stated_language_counts_where_the_text_is_too_short_to_tell():
    model = DomainModel.build(language="fr", vocabulary=VOCABULARY)
    stated, unstated = (suggest(model, Record("", "Kilns", language=each)) for each in ("eng", ""))
    assert [each.suggestions[0].label for each in (stated, unstated)] == ["Four", "Kilns"]


def test_a_cognate_finds_an_untranslated_keyphrase_without_being_marked():
    model = DomainModel.build(language="de", vocabulary=[Keyphrase("Kommunikation")])
    text = "The communication between doctors and their patients"
    assert (labels(model, text, kind="assigned"), marked(model, text)) == (["Kommunikation"], {})


def test_what_goes_with_a_keyphrase_in_one_language_is_suggested_in_another():
    model = pottery(*VOCABULARY)
    assert "Céramique" in labels(model, "The kilns of the northern villages", "topiccorank")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("language", ["pl", "zh", "it"])
def test_a_language_without_a_stemmer_or_a_tagger_still_works(method, language):
    model = pottery(*VOCABULARY)
    model.add([replace(indexed("5", "Piec garncarski 窑", "Four", "Atelier"), language=language)])
    record = Record("new", "Piec garncarski, oppidum, 窑", language=language)
    found = {each.label for each in suggest(model, record, method=method).suggestions}
    if method in MAIN_METHODS:
        assert "Oppidum" in found
        assert explain(model, record, method=method).assigned
    if method == "learned":
        assert "Atelier" in found


def test_labels_in_a_language_without_a_stemmer_match_as_written():
    assert marked(pottery(OVEN), "Piec garncarski z okresu wpływów rzymskich") == {"Four": ["Piec"]}


def test_when_a_language_was_first_needed_makes_no_difference():
    record, early, file = Record("new", ENGLISH), pottery(OVEN), io.BytesIO()
    answers(early, [record])
    save(early, file)
    restored = DomainModel("fr")
    load(restored, file)
    for model in early, restored:
        model.put_keyphrases(VOCABULARY)
        assert answers(model, [record]) == answers(pottery(*VOCABULARY), [record])
