"""A bilingual thesaurus in a French domain."""

import json

import pytest

from indexer.models import Domain
from indexer.services.accounts.tokens import create_token
from indexer.services.review.completion import complete
from indexer.services.vocabulary import curating
from indexer.services.vocabulary.searching import search
from tests.indexer.factories import make_record

THESAURUS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<http://example.org/1> a skos:Concept ; skos:prefLabel "Four"@fr, "Kiln"@en-GB, "Oven"@en .
<http://example.org/2> a skos:Concept ; skos:prefLabel "Tombe"@fr ; skos:hiddenLabel "Grave"@en .
"""
TEXT = "The kilns and the graves of a Roman village"


@pytest.fixture
def bilingual(keyco, write):
    keyco("import_vocabulary", "d", write("thesaurus.ttl", THESAURUS), "--language", "fr")
    return Domain.objects.get(slug="d")


@pytest.fixture
def api(client, admin_user):
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {create_token(admin_user)}"
    return client


def suggested(api, **form):
    results = api.post("/v1/projects/d/suggest", {"text": TEXT, **form}).json()["results"]
    return {each["uri"][-1]: each["label"] for each in results if each["kind"] == "assigned"}


def detect(api, text, *languages):
    return api.post(
        "/v1/detect-language", {"text": text, "languages": languages}, "application/json"
    )


def test_labels_are_searched_in_every_language_and_shown_in_the_domains(bilingual):
    [offer] = complete(bilingual, "kil").offers
    assert (offer.label, offer.found_as) == ("Four", "Kiln")
    assert list(search(bilingual, "grave")) == [bilingual.keyphrases.get(label="Tombe").pk]


@pytest.mark.parametrize(("language", "certain"), [("fr", False), ("en", True)])
def test_a_translation_is_taken_unasked_only_in_a_record_of_its_language(
    bilingual, language, certain
):
    record = make_record(bilingual)
    record.language = language
    completion = complete(bilingual, "grave", record)
    assert [offer.label for offer in completion.offers] == ["Tombe"]
    assert (completion.certain, bool(completion.likely)) == (certain, certain)


def test_a_bare_label_on_a_record_is_never_taken_for_a_translation(bilingual):
    record = make_record(bilingual, keyphrases=["Grave", "Oven"])
    assert {(each.label, each.uri) for each in record.keyphrases.all()} == {
        ("Grave", ""),
        ("Oven", ""),
    }


def test_a_batch_reads_each_record_in_its_language(bilingual, keyco, dump, tmp_path):
    output = tmp_path / "out.jsonl"
    keyco("annotate_batch", "d", dump(a={"title": TEXT, "language": ""}), "--output", output)
    assert {"Four", "Tombe"} <= {s["label"] for s in json.loads(output.read_text())["suggestions"]}


def test_the_api_gives_preferred_labels_in_the_language_asked_for(bilingual, api):
    assert api.get("/v1/vocabs").json()["vocabs"][0]["languages"] == ["fr", "en"]
    assert suggested(api) == suggested(api, language="fr") == {"1": "Four", "2": "Tombe"}
    assert suggested(api, language="en") == {"1": "Oven", "2": "Tombe"}
    assert api.post("/v1/projects/d/suggest", {"text": TEXT, "language": "de"}).status_code == 400


def test_a_merge_brings_the_translations_along(bilingual, api):
    source, target = (bilingual.keyphrases.get(label=label) for label in ("Four", "Tombe"))
    assert len(suggested(api)) == 2
    curating.merge(source, target, anyway=True)
    assert [each.label for each in complete(bilingual, "oven").offers] == ["Tombe"]
    assert set(suggested(api).values()) == {"Tombe"}


def test_an_export_has_no_translation_as_a_french_synonym(bilingual, keyco, tmp_path):
    keyco("export_vocabulary", "d", "--output", tmp_path / "out.ttl")
    assert (tmp_path / "out.ttl").read_text().count('"Oven"') == 1


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (TEXT, "en-GB"),
        ("Les fours d'un village romain", "fr"),
        ("Ein Dorf mit Öfen", None),
        ("", None),
    ],
)
def test_detect_language_shares_one_probability_among_the_candidates(api, text, first):
    results = detect(api, text, "fr", "en-GB").json()["results"]
    assert results[0]["language"] == first
    assert {each["language"] for each in results} == {"fr", "en-GB", None}
    assert sum(each["score"] for each in results) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("languages", [[], ["xxxx"], ["en"] * 6])
def test_detect_language_refuses_unusable_candidates(api, languages):
    assert detect(api, TEXT, *languages).status_code == 400
