import pytest

from indexer.models import KeyphraseStatus
from indexer.services.review.completion import complete
from indexer.services.vocabulary import curating
from tests.indexer.factories import make_keyphrase


def offered(domain, typed):
    return [offer.label for offer in complete(domain, typed).offers]


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("CERA", ["Céramique"]),
        ("age", ["Âge du Fer"]),
        ("fer", ["Âge du Fer"]),
        ("fer age", ["Âge du Fer"]),
        ("phore", ["Amphore"]),
        ("%", []),
        ("a_p", []),
        (" ", []),
    ],
)
def test_it_finds_words_whatever_their_case_accents_or_place(domain, typed, labels):
    assert offered(domain, typed) == labels


def test_the_most_used_comes_first_with_its_count(domain):
    offers = complete(domain, "c").offers
    assert [(offer.label, offer.uses) for offer in offers] == [("Commerce", 2), ("Céramique", 1)]


def test_a_synonym_offers_its_keyphrase(domain):
    curating.add_synonym(domain.keyphrases.get(label="Céramique"), "poterie")
    (offer,) = complete(domain, "poter").offers
    assert (offer.label, offer.found_as) == ("Céramique", "poterie")


def test_a_phrase_close_to_a_keyphrase_offers_that_one_first(domain):
    completion = complete(domain, "amphores")
    assert (completion.offers[0].label, completion.new_phrase) == ("Amphore", "amphores")
    assert completion.likely
    assert not completion.certain


@pytest.mark.parametrize(
    ("typed", "likely"),
    [("Loire", False), ("Pays", False), ("Pay", True), ("pays de la loire", True)],
)
def test_a_label_is_picked_by_default_only_if_the_words_are_it_or_stop_short(domain, typed, likely):
    make_keyphrase(domain, "Pays de la Loire")
    completion = complete(domain, typed)
    assert (len(completion.offers), bool(completion.likely)) == (1, likely)


@pytest.mark.parametrize(
    ("typed", "label", "likely"),
    [
        ("dépôt", "Dépotoir", False),
        ("dépo", "Dépotoir", True),
        ("depo", "Dépotoir", True),
        ("timbres", "Timbresque", False),
        ("timbresq", "Timbresque", True),
    ],
)
def test_neither_other_accents_nor_a_word_of_the_text_are_completed(domain, typed, label, likely):
    make_keyphrase(domain, label)
    completion = complete(domain, typed, domain.records.get(identifier="p1"))
    assert (completion.offers[0].label, bool(completion.likely)) == (label, likely)


@pytest.mark.parametrize(("closed", "likely"), [(False, False), (True, True)])
def test_two_letters_are_completed_only_where_they_cannot_be_a_new_keyphrase(
    domain, closed, likely
):
    make_keyphrase(domain, "Ossement animal")
    domain.closed = closed
    completion = complete(domain, "Os")
    assert (completion.offers[0].label, bool(completion.likely)) == ("Ossement animal", likely)


def test_accents_tell_two_keyphrases_apart(domain):
    for label in ("côte", "côté"):
        make_keyphrase(domain, label)
    assert offered(domain, "côté")[:2] == ["côté", "côte"]


def test_homonyms_show_their_uris_and_leave_the_choice_open(domain):
    for uri in ("urn:x:1", "urn:x:2"):
        make_keyphrase(domain, "Vase", uri)
    completion = complete(domain, "vase")
    assert [offer.notation for offer in completion.offers] == ["urn:x:1", "urn:x:2"]
    assert not completion.certain


def test_a_deprecated_keyphrase_leads_to_its_successor(domain):
    curating.deprecate(domain.keyphrases.get(label="Vin"), domain.keyphrases.get(label="Commerce"))
    assert offered(domain, "vin") == ["Commerce"]


def test_a_closed_domain_offers_neither_proposals_nor_a_new_phrase(domain):
    make_keyphrase(domain, "Épave", status=KeyphraseStatus.PROPOSED)
    domain.closed = True
    completion = complete(domain, "épave")
    assert (completion.offers, completion.new_phrase, completion.certain) == ([], "", False)


@pytest.mark.parametrize(
    ("typed", "labels"),
    [("ceramqiue", ["Céramique"]), ("comerce", ["Commerce"]), ("comerse", []), ("vni", [])],
)
def test_a_label_with_one_slip_is_listed_but_not_picked(domain, typed, labels):
    assert offered(domain, typed) == labels
    assert not complete(domain, typed).likely


def test_what_comes_before_a_hyphen_is_no_whole_word(domain):
    make_keyphrase(domain, "Gallo-romain")
    assert complete(domain, "gallo").likely.label == "Gallo-romain"
