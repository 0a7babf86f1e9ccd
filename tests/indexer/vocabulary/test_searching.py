"""Searching and completing, against the same worked out from the labels and the records."""

import random

import pytest

from indexer.models import Indexing, Label
from indexer.services.vocabulary import searching
from indexer.services.vocabulary.keyphrases import vocabulary_of
from indexer.services.vocabulary.languages import languages_of
from tests.indexer.factories import make_domain, make_keyphrase, make_record
from tests.indexer.state import EXAMPLE

pytestmark = pytest.mark.usefixtures("untrained")

WORDS = ["os", "fosse", "rose", "eau", "sel", "selle"]


@pytest.fixture
def stocked(keyco, dump, thesaurus, domain):
    choice = random.Random(0)

    def label():
        return choice.choice([" ", "-", " ("]).join(choice.sample(WORDS, choice.randint(1, 2)))

    concepts = {f"c{n}": f'{label()}; skos:altLabel "{label()}"@fr' for n in range(20)}
    keyco("import_vocabulary", "d", thesaurus(**concepts))
    uris = [EXAMPLE + name for name in [*concepts, "unlabelled"]]
    records = {
        f"r{n}": {"keyphrases": ["", "", label()], "uris": [*choice.sample(uris[-9:], 2), ""]}
        for n in range(15)
    }
    keyco("import_records", "d", dump(**records))
    make_keyphrase(make_domain("other"), "fosse")


def expected_search(domain, text, order):
    labels = {
        row: list(Label.objects.filter(keyphrase=row).values_list("folded", flat=True))
        for row in vocabulary_of(domain)
    }

    def place(row):
        alphabetical = not row.label, row.label, row.pk
        uses = Indexing.objects.filter(keyphrase=row).count()
        by_use = text not in labels[row], -uses, *alphabetical
        return {"use": by_use, "label": alphabetical, "newest": -row.pk}[order]

    def fits(row):
        return not text or any(all(w in each for w in text.split()) for each in labels[row])

    return [row.pk for row in sorted(filter(fits, labels), key=place)]


@pytest.mark.usefixtures("stocked")
@pytest.mark.parametrize("most_sorted", [3, 100])
def test_a_search_gives_the_same_pages_whether_it_finds_few_or_many(
    domain, monkeypatch, most_sorted
):
    monkeypatch.setattr(searching, "MAX_SORTED", most_sorted)
    for text in ("", "os", "e", "sel", "eau os", "e-s", "(os", "rien"):
        for order in ("use", "label", "newest"):
            found = searching.search(domain, text, order=order)
            paged = [pk for at in range(0, len(found), 4) for pk in found[at : at + 4]]
            assert paged == expected_search(domain, text, order), (text, order)
            assert len(found) == len(paged)


@pytest.mark.usefixtures("stocked")
def test_a_uri_without_a_label_is_found_as_such(domain):
    found = searching.search(domain, status=searching.UNLABELLED)

    assert list(found) == [domain.keyphrases.get(uri=EXAMPLE + "unlabelled").pk]


def test_completions_go_by_thesaurus_then_place_in_the_label_then_use_then_length(
    keyco, thesaurus, domain
):
    concepts = ["rapport", "zone (portuaire)", "port de mer", "portail", "portique du temple"]
    synonym = 'Entrée monumentale; skos:altLabel "porte"@fr'
    keyco(
        "import_vocabulary", "d", thesaurus(**dict(zip("abcde", concepts, strict=True)), f=synonym)
    )
    make_record(domain, keyphrases=["portique du temple", "portrait", "avant-port"])
    make_keyphrase(domain, "Port")

    assert list(dict.fromkeys(e.text for e in searching.completions(domain, "port", 20))) == [
        "Port",
        "portique du temple",
        "porte",
        "portail",
        "port de mer",
        "zone (portuaire)",
        "rapport",
        "portrait",
        "avant-port",
    ]
    assert [e.text for e in searching.completions(domain, "po", 2)] == [
        "portique du temple",
        "porte",
        "portrait",
    ]


def test_the_languages_are_those_with_a_preferred_label(keyco, thesaurus, domain):
    labels = 'Eau; skos:prefLabel "water"@en, "Wasser"@de; skos:altLabel "acqua"@it'
    keyco("import_vocabulary", "d", thesaurus(a=labels))

    assert languages_of(domain) == ["fr", "de", "en"]
