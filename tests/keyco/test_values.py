import pytest

from keyco import KeycoError, Keyphrase, Record
from keyco.keyphrases import composed, fold


@pytest.mark.parametrize(
    "spellings",
    [
        ["Verbe", "verbe ", "VERBE"],
        ["âge du fer", "a\u0302ge  du\u00a0Fer"],
        ["l'outil", "l’outil", "lʼoutil"],
        ["Straße", "STRASSE"],
        ["Jazz -- 1951-1960", "Jazz--1951-1960", "jazz-- 1951-1960"],
        ["Davis, Miles, 1926- -- Criticism", "Davis, Miles, 1926---Criticism"],
    ],
)
def test_spellings_of_a_label_are_one_keyphrase(spellings):
    assert len({Keyphrase(label).key for label in spellings}) == 1


def test_accents_count_for_identity_but_not_for_matching():
    assert Keyphrase("côte").key != Keyphrase("côté").key
    assert [fold(word) for word in ("Côte", "côté", "Œuvre")] == ["cote", "cote", "oeuvre"]


def test_an_endless_run_of_combining_marks_is_cut_before_it_is_sorted():
    assert composed("q" + "\u0301\u0323" * 1000) == "q" + "\u0323" * 15 + "\u0301" * 15


def test_a_uri_outweighs_the_label():
    assert Keyphrase("Fer", "urn:a").key == Keyphrase("Iron", "urn:a").key
    assert Keyphrase("Fer", "urn:a").key != Keyphrase("Fer", "urn:b").key


def test_a_record_over_the_limit_is_refused_by_id_and_with_the_limit():
    Record("fits", "t", "a" * 499_999)
    with pytest.raises(KeycoError, match=r"record book has 500,001 .* 500,000"):
        Record("book", "t", "a" * 500_000)


def test_a_digest_is_blind_to_white_space_only():
    digest = Record("a", "Un titre", "Un résumé").digest
    assert Record("b", " Un  titre", "Un\r\nrésumé ").digest == digest
    assert Record("a", "Un titre", "Un resume").digest != digest


def test_folding_leaves_no_capital_of_a_symbol():
    assert fold("Teflon™ № 5 à 900 ℃") == "teflontm no 5 a 900 °c"
