"""What is marked as in the text must be what an indexer sees there."""

import pytest

from keyco import DomainModel, Keyphrase, Record, suggest
from tests.keyco.examples import MAIN_METHODS, indexed, labels, marked, suggestions, thesaurus_only

both = pytest.mark.parametrize("method", MAIN_METHODS)


def marks(language, label, text):
    return marked(thesaurus_only(label, language=language), text).get(label, [])


def scores(model, title, abstract=""):
    found = suggest(model, Record("new", title, abstract), limit=500).suggestions
    return {each.label: each.score for each in found}


@pytest.mark.parametrize(
    ("language", "label", "text"),
    [
        # A word that only shares the stem
        ("fr", "La Tène", "Il faut tenir compte du site"),
        ("fr", "Importation", "Un site important"),
        ("fr", "France", "Les archéologues français"),
        ("fr", "Porte", "Le port de Marseille"),
        ("fr", "Marché", "La marche des légions"),
        ("en", "Importation", "An important site"),
        ("en", "University", "The age of the universe"),
        ("en", "Organization", "The organs of the body"),
        ("de", "Schule", "Die Schüler lernen"),
        ("de", "Musik", "Das Leben der Musiker"),
        ("de", "Bau", "Der Bauer und sein Hof"),
        # A part of the label, or of a word
        ("fr", "Sous-marin", "La faune marine"),
        ("fr", "Sous-marin", "Le marin et la mer"),
        ("fr", "Marin", "Un sous-marin coulé"),
        ("fr", "Afrique", "Le camp du Mont-Afrique"),
        ("en", "Start-up", "The start of the war"),
        ("en", "Linear systems", "Control of non-linear systems"),
        ("en", "Teacher education", "The teacher and education"),
        ("de", "Baden", "Die Wälder in Baden-Württemberg"),
        # A verb
        ("fr", "Passé", "Le potier est passé par la ville"),
        ("fr", "Porte", "Cette étude porte sur le vin"),
        ("en", "Lead", "This method leads to errors"),
        ("de", "Spiel", "Die Kinder spielen im Garten"),
    ],
)
def test_a_lookalike_is_not_marked(language, label, text):
    assert marks(language, label, text) == []


@pytest.mark.parametrize(
    ("language", "label", "text"),
    [
        ("fr", "La Tène", "Une épée de La [Tène] finale"),
        ("fr", "Importation", "Les [importations] de vin"),
        ("fr", "Importations", "Une [importation] de vin"),
        ("fr", "Sous-marin", "Deux [sous-marins] coulés"),
        ("fr", "Amphore", "Le vin, vin vin et [amphore]"),
        ("fr", "Cheval", "Les [chevaux] de trait"),
        ("fr", "Château", "Les [châteaux] de la Loire"),
        ("fr", "Romain", "La céramique [romaine]"),
        ("fr", "Italien", "Les villes [italiennes]"),
        ("fr", "Église", "[Eglises] de Provence"),
        ("fr", "Traitement du signal", "Le [traitement des signaux]"),
        ("en", "Woman", "The [women] of Rome"),
        ("en", "Process", "Two [processes] at once"),
        ("en", "Web", "A [web-based] tool"),
        ("en", "IP", "The [TCP/IP] stack"),
        ("en", "Start-up", "The [start-up] and its funding"),
        ("de", "Kind", "Das Spiel mit [Kindern]"),
        ("de", "Buch", "Die [Bücher] der Stadt"),
        ("de", "Ergebnis", "Die [Ergebnisse] der Wahl"),
        ("de", "Neuronales Netz", "Das Lernen in [neuronalen Netzen]"),
        ("fi", "Hauta", "Miekka ja [hautaan]"),
    ],
)
def test_an_inflection_is_marked(language, label, text):
    written = text[text.index("[") + 1 : text.index("]")]
    assert marks(language, label, text.replace("[", "").replace("]", "")) == [written]


@pytest.mark.parametrize(
    ("language", "label", "inflected", "derived"),
    [
        ("fr", "Importation", "Les importations de la Gaule", "Les importateurs de la Gaule"),
        ("en", "Organization", "The organizations of the city", "The organizers of the city"),
        ("de", "Spiel", "Die Spiele der Stadt", "Die Spieler der Stadt"),
    ],
)
def test_a_shared_stem_is_weaker_evidence_than_an_inflection(language, label, inflected, derived):
    model = thesaurus_only(label, language=language)
    assert 0 < scores(model, derived)[label] < scores(model, inflected)[label]


PASSED_OVER = [
    ("fr", "Passé", "Par le passé, le site {} a livré des vases.", "La mémoire du passé"),
    ("en", "Order", "Site {} was dug in order to date it.", "The order of the words"),
    ("de", "Rahmen", "Der Ort {} wurde im Rahmen der Studie erfasst.", "Der Rahmen des Bildes"),
]


@pytest.mark.parametrize(("language", "label", "idiom", "meant"), PASSED_OVER)
def test_a_wording_that_indexers_keep_passing_over_stops_counting(language, label, idiom, meant):
    model, text = thesaurus_only(label, language=language), idiom.format("X")
    model.add([indexed("meant", meant, label)])
    before = scores(model, text)[label]
    model.add(indexed(str(number), idiom.format(number), "Site") for number in range(4))
    assert label in marked(model, text)

    model.add([indexed("fifth", idiom.format(5), "Site")])

    assert (label in marked(model, text), label in marked(model, meant)) == (False, True)
    assert scores(model, text)[label] < before / 2
    model.remove(["fifth"])
    assert label in marked(model, text)


def test_a_synonym_that_is_passed_over_leaves_the_other_labels_alone():
    model = thesaurus_only(Keyphrase("Burial", synonyms=("grave", "rest place")), language="en")
    text = "A grave error at the rest place of {}"
    model.add(indexed(str(number), text.format(number), "Error") for number in range(5))
    assert marked(model, "The grave, the rest place and the burial")["Burial"] == ["burial"]


def test_a_wording_that_is_chosen_now_and_then_still_counts():
    model = thesaurus_only("Pottery", language="en")
    model.add(indexed(str(n), f"The pottery of {n}", "Trade" if n else "Pottery") for n in range(9))
    assert marked(model, "The pottery of Rome")["Pottery"] == ["pottery"]


ACRONYMS = [
    Keyphrase("Scanning transmission electron microscopy", synonyms=("STEM",)),
    Keyphrase("Acquired immunodeficiency syndrome", synonyms=("AIDS",)),
    Keyphrase("Positron emission tomography", synonyms=("PET",)),
]


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        ("Mechanics of the plant stem", "The stem bends under wind. We model the stem as a rod."),
        ("Foreign aid and growth", "Aid raises investment. We compare aid across forty countries."),
        ("Pets in care homes", "Residents who keep pets walk more. Pets need care."),
        ("MECHANICS OF THE PLANT STEM", "The stem bends under wind."),
        ("Growing Stem Cells", "Stem cells divide."),
    ],
)
def test_a_word_does_not_name_the_acronym_that_it_spells(title, abstract):
    found = scores(thesaurus_only(*ACRONYMS, language="en"), title, abstract)
    assert found
    assert not found.keys() & {each.label for each in ACRONYMS}


@pytest.mark.parametrize(
    ("language", "label", "text", "expected"),
    [
        ("en", "PET", "Imaging pets with PET", ["PET"]),
        ("en", "AIDS", "AIDS IN AFRICA", ["AIDS"]),
        ("en", "PET imaging", "A pet imaging study, then PET imaging", ["PET imaging"]),
        ("fr", "PAC", "La PAC et les pacs", ["PAC"]),
        ("de", "RAT", "Der Rat der Stadt", []),
    ],
)
def test_an_acronym_is_found_in_its_capitals(language, label, text, expected):
    assert marks(language, label, text) == expected


def test_an_acronym_is_found_where_it_is_written_as_a_name():
    model = thesaurus_only("NATO", language="en")
    record = Record("new", "Alliances", "The members of Nato met in Paris.")
    [found] = [each for each in suggest(model, record).suggestions if each.keyphrase]
    assert [record.text[slice(*span)] for span in found.spans] == ["Nato"]


def test_in_a_vocabulary_in_capitals_a_short_word_is_no_acronym():
    model = thesaurus_only("IRON", "POTTERY", "BRONZE AGE", language="en")
    assert marked(model, "Tools of iron") == {"IRON": ["iron"]}


@pytest.mark.parametrize("written", ["CO", "Co", "AIDS", "Aids"])
def test_of_keyphrases_that_differ_by_case_the_one_that_is_written_is_found(written):
    listed = [Keyphrase(label, f"urn:{label}") for label in ("CO", "Co", "AIDS", "Aids")]
    model, text = thesaurus_only(*listed, language="en"), f"New findings on {written} in Europe"
    assert marked(model, text) == {written: [written]}
    assert labels(model, text, kind="assigned")[0] == written


@pytest.mark.parametrize(
    ("language", "right", "wrong", "title", "abstract"),
    [
        (
            *("en", "World War II", "World War I"),
            *("Tank warfare in World War II", "Armies of World War II relied on tanks."),
        ),
        (
            *("en", "World War I", "World War II"),
            *("Tank warfare in World War I", "Armies of World War I relied on tanks."),
        ),
        (
            *("en", "Diabetes Mellitus, Type 2", "Diabetes Mellitus, Type 1"),
            *("Exercise in type 2 diabetes mellitus", "Adults with type 2 diabetes mellitus ran."),
        ),
        ("fr", "Vitamine D", "Vitamine A", "La vitamine D chez l'enfant", ""),
        ("de", "Friedrich II", "Friedrich I", "Die Kriege von Friedrich II", ""),
    ],
)
def test_a_heading_with_another_numeral_is_far_below(language, right, wrong, title, abstract):
    found = scores(thesaurus_only(right, wrong, language=language), title, abstract)
    assert found[right] > max(0.3, 5 * found.get(wrong, 0))


@pytest.mark.parametrize(
    ("language", "heading", "written", "text"),
    [
        ("en", "Neoplasms, Experimental", "Experimental neoplasms", "{} in mice"),
        ("en", "Leukemia, Myeloid, Acute", "Acute myeloid leukemia", "{} in mice"),
        ("fr", "Hugo, Victor (1802-1885)", "Victor Hugo", "Les romans de {}"),
        ("de", "Recht, Römisches", "Römisches Recht", "{} im Wandel"),
    ],
)
def test_an_inverted_heading_is_found_and_listed_once(language, heading, written, text):
    model, text = thesaurus_only(heading, language=language), text.format(written)
    assert marked(model, text) == {heading: [written]}
    assert written not in labels(model, text)


BURIALS = Keyphrase("Sépulture", "urn:s", synonyms=("tombe",)), Keyphrase("Tombe", "urn:t")


@both
def test_a_keyphrase_and_its_synonym_are_one_finding(method):
    assert len(labels(thesaurus_only(*BURIALS), "Les tombes du village", method, "assigned")) == 1


@pytest.mark.parametrize("chosen", BURIALS)
def test_of_the_two_the_one_that_indexers_choose_is_listed(chosen):
    model = thesaurus_only(*BURIALS)
    model.add(Record(str(n), f"Les tombes du site {n}", keyphrases=(chosen,)) for n in range(3))
    assert labels(model, "Les tombes du site", kind="assigned") == [chosen.label]


def test_they_are_two_findings_if_indexers_give_both():
    model = thesaurus_only(*BURIALS)
    model.add([Record("1", "Une nécropole", keyphrases=BURIALS)])
    assert marked(model, "Les tombes du village").keys() == {"Sépulture", "Tombe"}


def test_homographs_are_both_offered():
    model = thesaurus_only("Fer (métal)", "Fer (outil)")
    assert len(labels(model, "Le fer en Gaule", kind="assigned")) == 2


@pytest.mark.parametrize(
    "text", ["While Roman pottery is common, coins are rare", "A while later, the port declined"]
)
def test_a_conjunction_is_no_keyphrase_nor_the_start_of_one(text):
    found = [each.label.lower() for each in suggestions(DomainModel("en"), text)]
    assert found
    assert not [label for label in found if label == "while" or label.startswith("while roman")]
