"""Imports and a manager's actions, as the model and its suggestions see them."""

import pytest

from indexer.models import Domain, Training
from indexer.services.suggestions import training
from indexer.services.suggestions.suggesting import suggest
from indexer.services.vocabulary import curating
from keyco.records import Record
from tests.indexer.state import EXAMPLE, keyphrase

TEXT = Record("new", "Les amphores du port", "Le commerce du vin en amphore.")


def suggested():
    ranking = suggest(Domain.objects.get(), TEXT, method="learned", limit=50, threshold=0.0)
    return {each.label: each.score for each in ranking.suggestions if each.kind == "assigned"}


@pytest.fixture
def records(dump):
    return dump(
        a={"title": "Les amphores et le vin", "keyphrases": ["Amphore", "Vin"]},
        b={"title": "Le commerce dans le port", "keyphrases": ["Négoce", "Vin"]},
        c={"title": "Une tombe", "keyphrases": ["Sépulture"]},
    )


def test_an_import_trains_once_and_again_only_if_it_teaches_something(keyco, records, dump):
    keyco("import_records", "d", records)
    first = Training.objects.get().pk

    keyco("import_records", "d", records, dump(waiting=[]))
    assert Training.objects.latest("pk").pk == first

    keyco("import_records", "d", dump(waiting=["Vin"]))
    assert Training.objects.latest("pk").record_count == 4


def test_a_rerun_does_the_training_that_was_broken_off(keyco, records, dump, monkeypatch):
    keyco("import_records", "d", dump(first=["Vin"]))

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(training, "train", interrupt)
        keyco("import_records", "d", records)
    keyco("import_records", "d", records)

    assert Training.objects.latest("pk").record_count == 4


def test_each_action_counts_for_the_next_suggestion(keyco, records):
    keyco("import_records", "d", records)
    before = suggested()
    assert {"Amphore", "Négoce", "Vin"} <= set(before)

    curating.exclude(keyphrase("Vin"))
    curating.deprecate(keyphrase("Négoce"), keyphrase("Sépulture"))
    assert {"Vin", "Négoce", "Sépulture"} & set(suggested()) == {"Sépulture"}

    curating.approve(keyphrase("Vin"))
    curating.approve(keyphrase("Négoce"))
    assert suggested() == pytest.approx(before, abs=1e-4)

    curating.rename(keyphrase("Négoce"), "Échanges")
    curating.merge(keyphrase("Amphore"), keyphrase("Vin"))
    curating.add(Domain.objects.get(), "Port")
    assert set(suggested()) - {"Sépulture"} == {"Échanges", "Vin", "Port"}


def test_a_uri_is_suggested_only_once_it_has_a_label(keyco, dump, thesaurus):
    uri = {"title": TEXT.title, "keyphrases": [""], "uris": [f"{EXAMPLE}a"]}
    keyco("import_records", "d", dump(a=uri))
    assert suggested() == {}

    keyco("import_vocabulary", "d", thesaurus(a="Récipient"))

    assert list(suggested()) == ["Récipient"]
