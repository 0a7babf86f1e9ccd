"""The thesaurus in an indexer's work, and a domain that is limited to it."""

import json

import pytest
from lxml import html

from indexer.models import Role, StoredSuggestions
from indexer.services.accounts.tokens import create_token
from indexer.services.review.completion import LIMIT, complete
from indexer.services.suggestions.suggesting import suggest
from indexer.services.vocabulary import curating
from keyco.methods import METHODS
from keyco.records import Record
from tests.indexer.desk import Desk, chosen, labels, listed
from tests.indexer.factories import make_keyphrase
from tests.indexer.vessels import import_vessels

TEXT = "Le commerce du vin et des amphores en Gaule."
CONCEPTS = {"Amphore", "Gaule", "Récipient", "Dolium", "Dressel 1", "Estampille", "Fours"}
CONCEPTS |= {"Route du commerce"}


@pytest.fixture(autouse=True)
def vessels(domain, tmp_path, untrained):
    import_vessels(domain, tmp_path)


@pytest.fixture
def limited(domain):
    domain.thesauri_only = True
    domain.save(update_fields=["thesauri_only"])


def marks(response, label):
    """Return the marks beside a label, at each place where the page lists it."""
    items = html.fromstring(response.text).xpath("//li[@data-label=$label]", label=label)
    beside = ".//*[@class='concept' or contains(@class, 'type')]/text()"
    return [item.xpath(beside) for item in items]


def relatives(desk, **query):
    lists = desk.get("relatives", **query).context["lists"]
    return {each.title: [row.label for row in each.keyphrases] for each in lists}


def test_lists_offers_and_choices_mark_a_concept_and_its_type(anne):
    page = anne.open("i1", more=1)
    assert marks(page, "Gaule") == [["◆", "place"]] * 2
    assert marks(page, "Amphore") == [["◆"]] * 2
    assert marks(page, "Commerce") == [[]] * 2
    assert marks(anne.get("autocomplete", q="gau"), "Gaule") == [["◆", "place"]]


def test_concepts_are_offered_first_but_one_that_only_holds_the_words_is_not_picked(domain):
    completion = complete(domain, "commerce")
    assert [offer.label for offer in completion.offers] == ["Route du commerce", "Commerce"]
    assert (completion.likely.label, completion.certain) == ("Commerce", True)


@pytest.mark.parametrize(("typed", "likely"), [("four", "Four"), ("foûr", "Fours")])
def test_a_concept_is_picked_before_a_close_free_term_but_not_an_exact_one(domain, typed, likely):
    assert complete(domain, typed).likely.label == likely


def test_a_close_label_is_picked_before_a_concepts_close_synonym_which_is_named(domain):
    curating.add_synonym(domain.keyphrases.get(label="Récipient"), "céramique")
    completion = complete(domain, "ceramiques")
    offers = [(offer.label, offer.found_as) for offer in completion.offers]
    assert offers == [("Récipient", "céramique"), ("Céramique", "")]
    assert completion.likely.label == "Céramique"


def test_many_concepts_do_not_crowd_out_a_free_term_in_use(keyco, domain, thesaurus):
    many = thesaurus(**{f"c{number}": f"Commerçant {number}" for number in range(6 * LIMIT)})
    keyco("import_vocabulary", domain.slug, many, "--thesaurus", "trades")
    completion = complete(domain, "commer")
    assert [offer.keyphrase.in_thesaurus for offer in completion.offers] == [True] * 7 + [False]
    assert completion.likely.label == "Commerce"


def test_the_start_of_a_label_picks_it_before_a_synonym_and_is_not_found_as_a_translation(
    keyco, domain, thesaurus
):
    concepts = thesaurus(
        a='Cercueil; skos:altLabel "Sépulcre"@fr', b='Sépulture; skos:prefLabel "Sepulto"@es'
    )
    keyco("import_vocabulary", domain.slug, concepts, "--thesaurus", "graves")
    completion = complete(domain, "sepul")
    offers = {offer.label: offer.found_as for offer in completion.offers}
    assert offers == {"Cercueil": "Sépulcre", "Sépulture": ""}
    assert completion.likely.label == "Sépulture"


def test_many_free_terms_do_not_crowd_out_a_concept(domain):
    for number in range(5 * LIMIT):
        make_keyphrase(domain, f"Commerce {number}")
    assert complete(domain, "commer").offers[0].label == "Route du commerce"


def test_a_concept_leads_to_its_relatives_whichever_end_states_the_link(anne, domain):
    amphora = domain.keyphrases.get(uri="http://example.org/amphora")
    assert relatives(anne, keyphrase=amphora.pk) == {
        "Broader": ["Récipient"],
        "Narrower": ["Dressel 1"],
        "Related": ["Estampille"],
    }


def test_a_free_term_or_a_phrase_leads_to_the_concepts_with_its_words(anne, domain):
    free = domain.keyphrases.get(label="Commerce")
    assert relatives(anne, keyphrase=free.pk) == {"With the same words": ["Route du commerce"]}
    assert relatives(anne, label="estampilles") == {"With the same words": ["Estampille"]}
    assert relatives(anne, label="") == {}


@pytest.mark.parametrize("method", METHODS)
def test_no_method_suggests_a_free_term_in_a_limited_domain(domain, limited, method):
    ranking = suggest(domain, Record("new", TEXT), method=method, limit=50)
    assert {each.label for each in ranking.suggestions} <= CONCEPTS


def test_a_limited_domain_lists_offers_and_accepts_only_its_thesauri(anne, domain, limited):
    assert {"Amphore"} <= {*listed(anne.open("p1", more=1), "rows")} <= CONCEPTS
    assert [offer.label for offer in complete(domain, "commerce").offers] == ["Route du commerce"]
    for label, pk in [("Vin", domain.keyphrases.get(label="Vin").pk), ("vin", ""), ("urne", "")]:
        assert "not in this domain’s thesauri" in anne.choose(label, keyphrase=pk).text
    assert chosen(anne.choose("amphore")) == ["Amphore"]


def test_a_record_of_a_limited_domain_may_keep_its_free_terms(anne, domain, limited):
    anne.index("i3", "Gaule")
    assert labels(domain, "i3") == ["Amphore", "Commerce", "Vin", "Gaule"]


def test_a_list_of_labels_is_a_thesaurus_too(domain, limited, keyco, write):
    def suggested():
        return {each.label for each in suggest(domain, Record("new", TEXT)).suggestions}

    assert "Vin" not in suggested()
    assert not keyco("import_vocabulary", "pottery", write("txt", "Vin\nHuile\n")).error
    domain.refresh_from_db()
    assert "Vin" in suggested()


def test_the_api_and_batches_keep_to_the_thesauri(client, anne, domain, limited, keyco):
    def post(action, body, content_type):
        headers = {"Authorization": f"Bearer {token}"}
        return client.post(f"/v1/projects/pottery/{action}", body, content_type, headers=headers)

    token = create_token(anne.user, "test")
    form = "application/x-www-form-urlencoded"
    results = post("suggest", "text=Le commerce des amphores", form).json()["results"]
    assert {"Amphore"} <= {each["label"] for each in results} <= CONCEPTS
    document = {"text": TEXT, "subjects": [{"uri": "", "label": "Vin"}]}
    assert "thesauri" in post("learn", json.dumps([document]), "application/json").json()["detail"]
    lines = keyco("annotate_batch", "pottery").lines
    assert (
        {"Amphore"} <= {each["label"] for line in lines for each in line["suggestions"]} <= CONCEPTS
    )


def test_limiting_a_domain_drops_the_queues_suggestions_and_needs_a_thesaurus(domain, keyco):
    chief = Desk(domain, "chief", Role.MANAGER)
    keyco("annotate_batch", "pottery")
    assert StoredSuggestions.objects.exists()
    form = {"name": "P", "thesauri_only": "on", "topic_lambda": 0.1, "keyphrase_lambda": 0.5}
    chief.client.post(chief.url("domain_settings"), form)
    domain.refresh_from_db()
    assert (domain.is_closed, StoredSuggestions.objects.exists()) == (True, False)
    domain.thesauri.all().delete()
    assert "no thesaurus yet" in chief.client.post(chief.url("domain_settings"), form).text
