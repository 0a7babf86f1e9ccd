"""A model is a pure function of its training, its vocabulary and its records."""

import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from keyco import DomainModel, Keyphrase, Record, explain, read_vocabulary, suggest, train
from keyco.learning.index import centroids
from keyco.methods import suggest_all
from tests.keyco.examples import FIXTURES, MAIN_METHODS, answers, demo, indexed, labels, pottery

RECORDS, PENDING = demo("information-science/records.jsonl")
THESAURUS = read_vocabulary([FIXTURES / "information-science/thesaurus.ttl"]).keyphrases


@pytest.fixture(scope="module")
def trained():
    return train(RECORDS, language="en", vocabulary=THESAURUS)


def rebuilt(trained, records, vocabulary=THESAURUS):
    model = DomainModel("en", trained.idf_table, trained.ranker)
    model.put_keyphrases(vocabulary)
    model.add(records)
    return model


@pytest.mark.parametrize("seed", range(6))
def test_any_history_of_adding_and_removing_equals_a_rebuild(trained, seed, monkeypatch):
    monkeypatch.setattr("keyco.sorted_tables.SHORT_RUN", 300)  # Both runs come into play.
    monkeypatch.setattr(centroids, "SAMPLE", 3)  # So do records outside a sample.
    chance, vocabulary = random.Random(seed), THESAURUS[: seed % 2 * 999]
    model, present = rebuilt(trained, [], vocabulary), {}
    for _ in range(12):
        gone = chance.sample(sorted(present), len(present) // 4)
        model.remove([*gone, "never there"])
        new = [
            replace(record, keyphrases=chance.choice([record, *RECORDS[:2]]).keyphrases)
            for record in chance.sample(RECORDS, 8)
        ]
        model.add(new)
        present = {i: r for i, r in present.items() if i not in gone} | {r.id: r for r in new}
        answers(model, PENDING[:1])

    fresh = rebuilt(trained, sorted(present.values(), key=lambda record: record.id), vocabulary)
    assert len(model) == len(present)
    assert answers(model, PENDING[:4]) == answers(fresh, PENDING[:4])


@pytest.mark.parametrize(
    "change",
    [
        {"label": "Search engines at large"},
        {"synonyms": ("query", "users")},
        {"excluded": True},
        {"deprecated": True},
        {"deprecated": True, "successor": THESAURUS[0].key},
    ],
    ids=lambda change: "-".join(change),
)
def test_changing_a_keyphrase_and_changing_it_back_each_equal_a_rebuild(trained, change):
    old = next(each for each in THESAURUS if each.label == "Information retrieval")
    records = [
        replace(r, keyphrases=tuple(old if k.label == old.label else k for k in r.keyphrases))
        for r in RECORDS
    ]
    model, new = rebuilt(trained, records), replace(old, **change)
    carriers = [record for record in records if old in record.keyphrases]
    before = answers(model, PENDING)

    model.put_keyphrases([new])
    model.add(carriers if new.successor else [])
    after = answers(model, PENDING)
    model.put_keyphrases([old])
    model.add(carriers if new.successor else [])

    assert before != after == answers(rebuilt(trained, records, [*THESAURUS, new]), PENDING)
    assert answers(model, PENDING) == before


@pytest.mark.parametrize("vocabulary", [(), THESAURUS], ids=["no thesaurus", "thesaurus"])
@pytest.mark.parametrize("number", [0, 17, 40])
def test_a_reopened_record_gets_what_it_would_get_had_it_never_been_indexed(
    trained, number, vocabulary
):
    record = RECORDS[number]
    record = replace(record, keyphrases=(*record.keyphrases, Keyphrase(record.title)))
    others = [each for each in RECORDS if each.id != record.id]
    model, without = (rebuilt(trained, each, vocabulary) for each in ([record, *others], others))
    edited = replace(record, abstract=record.abstract[:150])

    assert answers(model, [record]) == answers(without, [record])
    assert answers(model, [edited], leave_out=record.id) == answers(without, [edited])
    assert answers(model, [edited]) != answers(without, [edited])
    for method in MAIN_METHODS:
        reopened, new = (explain(each, record, method=method) for each in (model, without))
        assert (reopened.vertices, reopened.edges) == (new.vertices, new.edges)
        assert findings(reopened) == findings(new)


def findings(explanation):
    """Without labels, as a phrase shows as the keyphrase that only this record carries."""
    return sorted(
        (each.suggestion.score, each.suggestion.spans, repr(each.neighbours), each.path, each.uses)
        for each in explanation.assigned + explanation.extracted
    )


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_record_gets_the_same_in_a_batch_as_alone(trained, method):
    others = [replace(r, id="", language=["fr", "pl", "en"][n % 3]) for n, r in enumerate(RECORDS)]
    records = [*PENDING, Record("empty"), *RECORDS[:9], *others, Record("empty")]
    together = suggest_all(trained, records, method=method)
    assert list(together) == [suggest(trained, record, method=method) for record in records]


def test_a_network_gives_an_item_the_same_bits_wherever_it_stands(trained):
    network = trained.ranker.second
    noise = np.random.default_rng(0).normal(size=(300, len(network.mean)))
    features = (network.mean + network.scale * noise).astype(np.float32).T
    alone = [network(features[:, [item]]).item() for item in range(300)]
    assert network(features).tolist() == alone


def test_suggesting_changes_nothing(trained):
    before = [array.tobytes() for _, array in trained.arrays()]
    answers(trained, RECORDS[:3] + PENDING[:3])
    assert [array.tobytes() for _, array in trained.arrays()] == before


def test_the_order_of_the_records_and_of_the_vocabulary_makes_no_difference(trained):
    backwards = [replace(r, keyphrases=r.keyphrases[::-1]) for r in reversed(RECORDS)]
    other = train(backwards, language="en", vocabulary=THESAURUS[::-1])
    assert answers(other, PENDING) == answers(trained, PENDING)
    assert [explain(other, each) for each in PENDING] == [explain(trained, r) for r in PENDING]


def test_the_hash_seed_makes_no_difference():
    code = """
from tests.keyco.examples import *
from keyco import explain
records, pending = demo("linguistique/records")
model = DomainModel.build(records, language="fr")
print(ascii([answers(model, pending), [explain(model, each) for each in pending]]))
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", code],
            cwd=FIXTURES.parent,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert (first, b"Syntaxe" in first) == (second, True)


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_one_record_teaches_a_new_keyphrase_at_once_and_takes_it_along_when_it_goes(method):
    model, text = pottery(), "Une épave chargée d'amphores"
    model.add([indexed("5", "L'épave et ses amphores", "Naufrage", "Amphore")])
    assert "Naufrage" in labels(model, text, method, "assigned", limit=10)

    model.add([Record("5", "L'épave et ses amphores")])
    assert (len(model), "Naufrage" in labels(model, text, method)) == (4, False)
